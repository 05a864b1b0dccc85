package zstream

import (
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"runtime"
	"sync"

	"github.com/andybalholm/brotli"
)

// Go's readers pull their input, and Step is handed it. So a reader runs on a goroutine of its own, and the two take turns.
type decompressor struct {
	*exchange
	stop   func()
	closed bool
}

// exchange is all that the goroutine holds, so that a decompressor which is dropped can be collected, and then ends it.
type exchange struct {
	resume, paused chan struct{}

	input []byte
	// last says that no input will follow.
	last bool
	// pending is output that Step has not taken yet.
	pending []byte
	ended   bool
	err     error
}

// NewDecompressor reads every member of a Gzip stream, and stops at the end of any other.
func NewDecompressor(format Format, dictionary []byte) Codec {
	e := &exchange{resume: make(chan struct{}), paused: make(chan struct{})}
	d := &decompressor{exchange: e, stop: sync.OnceFunc(func() { close(e.resume) })}
	runtime.AddCleanup(d, func(stop func()) { stop() }, d.stop)
	go func() {
		e.await()
		e.err, e.ended = explain(e.decode(format, dictionary), dictionary), true
		e.paused <- struct{}{}
	}()
	return d
}

func (d *decompressor) Step(flush Flush, input, output []byte) (read, written int, err error) {
	if d.closed {
		return 0, 0, errClosed
	}
	d.input, d.last = input, flush == Finish
	for starved := false; written < len(output); {
		if len(d.pending) > 0 {
			n := copy(output[written:], d.pending)
			d.pending, written = d.pending[n:], written+n
			continue
		}
		if d.ended || starved {
			err = d.err
			break
		}
		d.resume <- struct{}{}
		<-d.paused
		starved = len(d.pending) == 0
	}
	read, d.input = len(input)-len(d.input), nil
	runtime.KeepAlive(d)
	return read, written, err
}

func (d *decompressor) Close() {
	d.closed = true
	d.stop()
}

func (e *exchange) await() {
	if _, open := <-e.resume; !open {
		runtime.Goexit()
	}
}

func (e *exchange) pause() {
	e.paused <- struct{}{}
	e.await()
}

// fill waits for input, and reports whether there is any.
func (e *exchange) fill() bool {
	for len(e.input) == 0 && !e.last {
		e.pause()
	}
	return len(e.input) > 0
}

// ReadByte keeps package flate from reading past the end of its data.
func (e *exchange) ReadByte() (byte, error) {
	if len(e.input) == 0 && !e.fill() {
		return 0, io.ErrUnexpectedEOF
	}
	b := e.input[0]
	e.input = e.input[1:]
	return b, nil
}

func (e *exchange) Read(into []byte) (int, error) {
	if !e.fill() {
		return 0, io.EOF
	}
	n := copy(into, e.input)
	e.input = e.input[n:]
	return n, nil
}

func (e *exchange) Write(output []byte) (int, error) {
	e.pending = output
	e.pause()
	return len(output), nil
}

const gzipMagic = 0x1f

func (e *exchange) decode(format Format, dictionary []byte) (err error) {
	var reader io.Reader
	switch {
	case format == Gzip || format == Either && e.fill() && e.input[0] == gzipMagic:
		return e.decodeMembers()
	case format == Brotli:
		reader = brotli.NewReader(e)
	case format == Raw:
		reader = flate.NewReaderDict(e, dictionary)
	default:
		if reader, err = zlib.NewReaderDict(e, dictionary); err != nil {
			return err
		}
	}
	_, err = io.Copy(e, reader)
	return err
}

// decodeMembers takes zeros after a member for padding, as Node does.
func (e *exchange) decodeMembers() error {
	for reader := new(gzip.Reader); ; {
		if e.fill() && e.input[0] != gzipMagic {
			return gzip.ErrHeader // which the reader would say only after ten bytes
		}
		if err := reader.Reset(e); err != nil {
			return err
		}
		reader.Multistream(false)
		if _, err := io.Copy(e, reader); err != nil {
			return err
		}
		if !e.fill() || e.input[0] == 0 {
			return nil
		}
	}
}

func explain(err error, dictionary []byte) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return &Error{"Z_BUF_ERROR", "unexpected end of file"}
	case errors.Is(err, zlib.ErrHeader), errors.Is(err, gzip.ErrHeader):
		return &Error{"Z_DATA_ERROR", "incorrect header check"}
	case errors.Is(err, zlib.ErrChecksum), errors.Is(err, gzip.ErrChecksum):
		return &Error{"Z_DATA_ERROR", "incorrect data check"}
	case errors.Is(err, zlib.ErrDictionary) && len(dictionary) == 0:
		return &Error{"Z_NEED_DICT", "Missing dictionary"}
	case errors.Is(err, zlib.ErrDictionary):
		return &Error{"Z_NEED_DICT", "Bad dictionary"}
	}
	return &Error{"Z_DATA_ERROR", "invalid compressed data"}
}
