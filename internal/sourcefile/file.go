package sourcefile

import (
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/idunify/idunify/internal/diag"
)

const (
	headBytes     = 1 << 20
	byteOrderMark = "\ufeff"
)

var extensions = []string{".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".parquet", ".csv.gz", ".tsv.gz", ".jsonl.gz", ".ndjson.gz", ".json.gz"}

// unreadable matches the lower-case names of files that hold rows in a format or a compression that is not read.
var unreadable = regexp.MustCompile(`\.(xlsx?|ods|avro|orc|zip|gz|bz2|xz|zst|lz4|snappy|7z)$`)

// family is a set of formats that may share a folder.
type family string

const (
	csvFamily     family = "CSV"
	jsonFamily    family = "JSON"
	parquetFamily family = "Parquet"
)

// file is a source file.
type file struct {
	stamp
	format string // the extension, without dots and gz
	gzip   bool
	// partitions are the names of the name=value folders between the table's folder and the file.
	partitions []string
}

func extensionOf(path string) string {
	folded := diag.Fold(path)
	for _, extension := range extensions {
		if strings.HasSuffix(folded, extension) {
			return extension
		}
	}
	return ""
}

// kindOf is a file of which only the extension is known.
func kindOf(extension string) (f file) {
	f.format, f.gzip = strings.CutSuffix(extension[1:], ".gz")
	return f
}

// fileAt describes a file of a known extension, which lies in those folders of its table's.
func fileAt(path, folders string) (file, error) {
	info, err := os.Stat(path)
	f := kindOf(extensionOf(path))
	f.stamp = stamp{path, info}
	for folder := range strings.SplitSeq(filepath.ToSlash(folders), "/") {
		if name, _, isPartition := strings.Cut(folder, "="); isPartition && name != "" {
			f.partitions = append(f.partitions, name)
		}
	}
	return f, err
}

func (f file) family() family {
	switch f.format {
	case "csv", "tsv":
		return csvFamily
	case "parquet":
		return parquetFamily
	}
	return jsonFamily
}

// isManifestAmong reports whether the file is taken to describe the files of that family, and so is not read.
func (f file) isManifestAmong(others family) bool { return f.format == "json" && others != jsonFamily }

var wildcards = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

// patternOf is a path as DuckDB must be given it, since it expands wildcards.
func patternOf(path string) string { return wildcards.Replace(filepath.ToSlash(path)) }

func patterns(files []file) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = patternOf(f.path)
	}
	return paths
}

// withText gives a file's text to read.
func (f file) withText(read func(io.Reader) error) error {
	raw, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer raw.Close()
	if !f.gzip {
		return read(raw)
	}
	unzipped, err := gzip.NewReader(raw)
	if err == nil {
		err = read(unzipped)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, gzip.ErrHeader) || errors.Is(err, gzip.ErrChecksum) {
		return errors.New("the file is cut short, damaged or not gzip; copy or export it again")
	}
	return err
}

// head is the start of the text, without a BOM.
func (f file) head() (string, error) {
	var head []byte
	err := f.withText(func(r io.Reader) (err error) {
		head, err = io.ReadAll(io.LimitReader(r, headBytes))
		return err
	})
	if start := string(head[:min(len(head), 4)]); strings.HasPrefix(start, "\xff\xfe") || strings.HasPrefix(start, "\xfe\xff") || strings.Contains(start, "\x00") {
		return "", errors.New("line 1: the text is UTF-16 or binary, not UTF-8; save the file as UTF-8")
	}
	return strings.TrimPrefix(string(head), byteOrderMark), err
}
