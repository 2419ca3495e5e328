//go:build !unix

package safefile

import (
	"errors"
	"io/fs"
	"os"
)

// copyOwners has nothing to do where a file takes its access from its folder.
func copyOwners(string, fs.FileInfo) error { return nil }

// TightenUmask does nothing on a system without a umask.
func TightenUmask() (restore func()) { return func() {} }

// Hold fails on a system that can't lock a folder.
func Hold(string) (*os.File, error) { return nil, errors.ErrUnsupported }
