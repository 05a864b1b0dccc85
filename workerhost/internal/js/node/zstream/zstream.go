// Package zstream gives Go's DEFLATE and Brotli the interface of the zlib library, which Node's module
// and the packages that reach into it expect: the caller brings input, and room for output.
package zstream

// Format is Brotli, or what surrounds DEFLATE data.
type Format string

// The formats. Either is for reading Zlib or Gzip.
const (
	Raw    Format = "raw"
	Zlib   Format = "zlib"
	Gzip   Format = "gzip"
	Either Format = "either"
	Brotli Format = "brotli"
)

// Flush says how much output must follow from the input so far. The numbers are zlib's, and any other is a SyncFlush.
type Flush int

// The flushes.
const (
	NoFlush   Flush = 0
	SyncFlush Flush = 2
	// FullFlush also lets a reader start at this point.
	FullFlush Flush = 3
	Finish    Flush = 4
)

// Codec compresses or decompresses one stream. It is not safe for concurrent use.
type Codec interface {
	// Step works until the input is used up, the output is full or the stream has ended. It keeps neither slice. An error is an *Error.
	Step(flush Flush, input, output []byte) (read, written int, err error)
	// Close frees the codec's memory early. A second call is safe.
	Close()
}

// Error has zlib's name and words for a failure.
type Error struct{ Code, Message string }

func (e *Error) Error() string { return e.Message }

var errClosed = &Error{"Z_STREAM_ERROR", "the stream is closed"}
