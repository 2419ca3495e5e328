//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"sync"
	"syscall"
)

// copyOwners fails only if the group stays another one. Only root can give a file to another user.
func copyOwners(path string, model fs.FileInfo) error {
	owners := model.Sys().(*syscall.Stat_t)
	if os.Chown(path, int(owners.Uid), int(owners.Gid)) == nil {
		return nil
	}
	if info, err := os.Stat(path); err == nil && info.Sys().(*syscall.Stat_t).Gid == owners.Gid {
		return nil
	}
	return os.Chown(path, -1, int(owners.Gid))
}

var umask struct {
	sync.Mutex
	holders, usersOwn int
}

// TightenUmask makes all that the process creates private, until each caller has restored it. It is for a command, never for a library.
func TightenUmask() (restore func()) {
	umask.Lock()
	defer umask.Unlock()
	if umask.holders == 0 {
		umask.usersOwn = syscall.Umask(0o077)
	}
	umask.holders++
	return func() {
		umask.Lock()
		defer umask.Unlock()
		umask.holders--
		if umask.holders == 0 {
			syscall.Umask(umask.usersOwn)
		}
	}
}

// Hold locks a folder until the file is closed or the process ends. It fails if another holder has the folder.
func Hold(folder string) (*os.File, error) {
	file, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		_ = file.Close() // it was only read
		return nil, err
	}
	return file, nil
}
