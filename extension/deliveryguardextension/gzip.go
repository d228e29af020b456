package deliveryguardextension

import (
	"bytes"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
)

// gzipLevel is the fastest. Higher ones take half as long again for a tenth fewer bytes.
const gzipEncoding, gzipLevel = "gzip", 1

var gzipWriters = sync.Pool{New: func() any {
	writer, _ := gzip.NewWriterLevel(nil, gzipLevel) // the level is valid
	return writer
}}

func zip(plain []byte) []byte {
	writer := gzipWriters.Get().(*gzip.Writer)
	defer gzipWriters.Put(writer)
	zipped := bytes.NewBuffer(make([]byte, 0, len(plain)/8))
	writer.Reset(zipped)
	_, _ = writer.Write(plain) // a buffer takes everything
	_ = writer.Close()
	return zipped.Bytes()
}

// unzip is for what this process has just compressed.
func unzip(zipped []byte) (plain []byte) {
	if reader, err := gzip.NewReader(bytes.NewReader(zipped)); err == nil {
		plain, _ = io.ReadAll(reader)
	}
	return plain
}
