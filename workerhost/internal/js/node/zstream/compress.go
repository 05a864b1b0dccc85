package zstream

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"hash"
	"hash/adler32"
	"hash/crc32"
	"io"

	"github.com/andybalholm/brotli"
)

type flusher interface {
	io.WriteCloser
	Flush() error
}

// compressor writes the header and trailer itself, because Go's gzip and zlib writers have no FullFlush.
type compressor struct {
	format   Format
	level    int
	encoder  flusher // nil once the stream has ended
	checksum hash.Hash32
	size     uint32
	pending  bytes.Buffer
	// flushed is the last flush, unless there has been input since.
	flushed Flush
	closed  bool
}

// NewCompressor takes a level of package flate. Gzip has no dictionary.
func NewCompressor(format Format, level int, dictionary []byte) (Codec, error) {
	c := &compressor{format: format, level: level, checksum: adler32.New()}
	switch format {
	case Gzip:
		c.checksum, dictionary = crc32.NewIEEE(), nil
		c.pending.Write(gzipHeader(level))
	case Zlib:
		c.pending.Write(zlibHeader(level, dictionary))
	}
	var err error
	if len(dictionary) == 0 {
		c.encoder, err = flate.NewWriter(&c.pending, level)
	} else {
		c.encoder, err = flate.NewWriterDict(&c.pending, level, dictionary)
	}
	return c, err
}

// NewBrotliCompressor takes a quality from 0 to 11, and the window's size as a power of two.
func NewBrotliCompressor(quality, window int) Codec {
	c := &compressor{format: Brotli, checksum: adler32.New()}
	c.encoder = brotli.NewWriterOptions(&c.pending, brotli.WriterOptions{Quality: quality, LGWin: window})
	return c
}

// gzipHeader follows RFC 1952, with no name or time.
func gzipHeader(level int) []byte {
	const unix = 3
	effort := map[int]byte{flate.BestCompression: 2, flate.BestSpeed: 4, flate.NoCompression: 4}[level]
	return []byte{0x1f, 0x8b, 8, 0, 0, 0, 0, 0, effort, unix}
}

// zlibHeader follows RFC 1950.
func zlibHeader(level int, dictionary []byte) []byte {
	head := uint16(0x7800)
	switch {
	case level > 6:
		head |= 3 << 6
	case level == 6 || level == flate.DefaultCompression:
		head |= 2 << 6
	case level > 1:
		head |= 1 << 6
	}
	var id []byte
	if len(dictionary) > 0 {
		head |= 1 << 5
		id = binary.BigEndian.AppendUint32(nil, adler32.Checksum(dictionary))
	}
	return append(binary.BigEndian.AppendUint16(nil, head+31-head%31), id...)
}

// Step ignores the errors of its writers, since a bytes.Buffer has none.
func (c *compressor) Step(flush Flush, input, output []byte) (read, written int, err error) {
	if c.closed {
		return 0, 0, errClosed
	}
	if c.encoder != nil {
		if read = len(input); read > 0 {
			_, _ = c.encoder.Write(input)
			c.checksum.Write(input)
			c.size, c.flushed = c.size+uint32(read), NoFlush
		}
		if flush != NoFlush && flush != c.flushed {
			c.flush(flush)
		}
	}
	return read, copy(output, c.pending.Next(len(output))), nil
}

func (c *compressor) flush(flush Flush) {
	c.flushed = flush
	if flush != Finish {
		_ = c.encoder.Flush()
		if flush == FullFlush && c.format != Brotli {
			c.encoder, _ = flate.NewWriter(&c.pending, c.level) // Reset would bring the dictionary back
		}
		return
	}
	_ = c.encoder.Close()
	c.encoder = nil
	switch c.format {
	case Gzip:
		_ = binary.Write(&c.pending, binary.LittleEndian, [2]uint32{c.checksum.Sum32(), c.size})
	case Zlib:
		c.pending.Write(c.checksum.Sum(nil))
	}
}

func (c *compressor) Close() { *c = compressor{closed: true} }
