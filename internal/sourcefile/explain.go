package sourcefile

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

const (
	badQuoteMessage = `a quote is not closed, or text follows it; put the whole cell in quotes, and write a quote inside it as ""`
	longRowMessage  = "the row is longer than the limit of 2,000,000 bytes; shorten it, or use Parquet"
)

var (
	csvErrorLine = regexp.MustCompile(`CSV Error on Line: (\d+)`)
	raggedRow    = regexp.MustCompile(`Expected Number of Columns: (\d+) Found: (\d+)`)
	// ownError matches what a template raises.
	ownError = regexp.MustCompile(`(?s)idunify: (a row has .*)`)
)

// tryFiles runs a query on files. If it fails, it halves them until it has the one to blame.
func tryFiles(ctx context.Context, files []file, query func([]file) error) error {
	err := query(files)
	if err == nil || ctx.Err() != nil || strings.Contains(err.Error(), "Out of Memory Error") {
		return err
	}
	if len(files) == 1 {
		return fmt.Errorf("%s: %w", files[0].path, reword(err, files[0].family()))
	}
	for _, half := range [][]file{files[:len(files)/2], files[len(files)/2:]} {
		if err := tryFiles(ctx, half, query); err != nil {
			return err
		}
	}
	return fmt.Errorf("%s and the files beside it: %w", files[0].path, reword(err, files[0].family()))
}

// reword replaces DuckDB's error, whose advice is about options that users can't set.
func reword(err error, format family) error {
	message, place := err.Error(), ""
	if line := csvErrorLine.FindStringSubmatch(message); line != nil {
		place = "line " + line[1] + ": "
	}
	switch own, counts := ownError.FindStringSubmatch(message), raggedRow.FindStringSubmatch(message); {
	case own != nil:
		return errors.New(own[1])
	case counts != nil:
		return fmt.Errorf("%sthe row has %s cells and the header %s; give each row a cell for each column, and quote cells that hold the delimiter", place, counts[2], counts[1])
	case strings.Contains(message, "Permission denied"):
		return errors.New("permission to read the file is denied")
	case format == parquetFamily:
		return errors.New("the file is cut short, damaged or not Parquet; copy or export it again")
	case strings.Contains(strings.ToLower(message), "utf-8"):
		return fmt.Errorf("%sthe text is not UTF-8; save the file as UTF-8", place)
	case format == jsonFamily && (strings.Contains(message, "Maximum line size") || strings.Contains(message, "maximum_object_size")):
		return fmt.Errorf("%san object is longer than the limit of 16 MiB; shorten it, or use Parquet", place)
	case format == jsonFamily:
		return fmt.Errorf("%sthe text is not valid JSON, or is an array after a BOM; write one whole object on each line", place)
	case strings.Contains(message, "Maximum line size"):
		return errors.New(place + longRowMessage)
	case strings.Contains(message, "unterminated quote"), strings.Contains(message, "invalid state"):
		return errors.New(place + badQuoteMessage)
	}
	return fmt.Errorf("%sthe text can't be read as CSV; export it again, as UTF-8 with one kind of line end", place)
}
