package sourcefile

import (
	"fmt"
	"io/fs"
	"os"
)

// stamp is a file as it was before it was read.
type stamp struct {
	path string
	info fs.FileInfo
}

// Stamps tell whether files have changed.
type Stamps []stamp

// Check names the first file that was removed, replaced or written to.
func (stamps Stamps) Check() error {
	for _, then := range stamps {
		now, err := os.Stat(then.path)
		if err != nil || !os.SameFile(now, then.info) || now.Size() != then.info.Size() || !now.ModTime().Equal(then.info.ModTime()) {
			return fmt.Errorf("%s changed while it was being read; try again once nothing writes to it", then.path)
		}
	}
	return nil
}

func stampsOf(files []file) Stamps {
	stamps := make(Stamps, len(files))
	for i, f := range files {
		stamps[i] = f.stamp
	}
	return stamps
}
