package sourcefile

import (
	"bufio"
	"bytes"
	"io"
	"strings"
)

// eachLine visits a file's lines, numbered from 1, each with its end: LF, CRLF, CR or none.
func (f file) eachLine(visit func(number int, text, end []byte)) error {
	return f.withText(func(r io.Reader) error {
		lines := bufio.NewScanner(r)
		lines.Buffer(make([]byte, min(f.info.Size()+1, 1<<16)), 1<<30)
		lines.Split(splitAfterLineEnd)
		for number := 1; lines.Scan(); number++ {
			line := lines.Bytes()
			if number == 1 {
				line = bytes.TrimPrefix(line, []byte(byteOrderMark))
			}
			text := bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
			visit(number, text, line[len(text):])
		}
		return lines.Err()
	})
}

func splitAfterLineEnd(data []byte, atEOF bool) (int, []byte, error) {
	length := bytes.IndexByte(data, '\n') + 1
	line := data
	if length > 0 {
		line = data[:length]
	}
	if cr := bytes.IndexByte(line, '\r'); cr >= 0 && cr+1 < len(line) && line[cr+1] != '\n' {
		length = cr + 1
	}
	if length == 0 && atEOF {
		length = len(data)
	}
	if length == 0 {
		return 0, nil, nil
	}
	return length, data[:length], nil
}

// numberOfLine finds the first line with that text, or returns 0.
func (f file) numberOfLine(wanted string) (found int, err error) {
	wanted = strings.TrimSpace(wanted)
	err = f.eachLine(func(number int, text, _ []byte) {
		if found == 0 && string(bytes.TrimSpace(text)) == wanted {
			found = number
		}
	})
	return found, err
}
