package zstream

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"io"
	"runtime"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// drive feeds a codec in pieces, with little room for its output.
func drive(codec Codec, input []byte, piece, room int, flush Flush) (output []byte, err error) {
	defer codec.Close()
	for buffer := make([]byte, room); ; {
		next, how := input[:min(piece, len(input))], flush
		if len(next) == len(input) {
			how = Finish
		}
		read, written, err := codec.Step(how, next, buffer)
		input, output = input[read:], append(output, buffer[:written]...)
		if err != nil || written < room && (how == Finish || read < len(next)) {
			return output, err
		}
	}
}

func readWithGo(format Format, packed []byte) (data []byte, err error) {
	var reader io.Reader = flate.NewReader(bytes.NewReader(packed))
	switch format {
	case Gzip:
		reader, err = gzip.NewReader(bytes.NewReader(packed))
	case Zlib:
		reader, err = zlib.NewReader(bytes.NewReader(packed))
	}
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

func TestAnyPiecesGiveTheSameData(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		format := rapid.SampledFrom([]Format{Raw, Zlib, Gzip}).Draw(t, "format")
		data := bytes.Repeat(rapid.SliceOf(rapid.Byte()).Draw(t, "unit"), rapid.IntRange(1, 2000).Draw(t, "times"))
		size := rapid.IntRange(1, 5000)
		compressor, _ := NewCompressor(format, rapid.IntRange(-2, 9).Draw(t, "level"), nil)
		flush := rapid.SampledFrom([]Flush{NoFlush, SyncFlush, FullFlush}).Draw(t, "flush")
		packed, _ := drive(compressor, data, len(data)/8+size.Draw(t, "piece"), size.Draw(t, "room"), flush)
		if got, err := readWithGo(format, packed); err != nil || !bytes.Equal(got, data) {
			t.Fatalf("Go reads %d of %d bytes: %v", len(got), len(data), err)
		}
		if got, err := drive(NewDecompressor(format, nil), packed, size.Draw(t, "piece"), size.Draw(t, "room"), NoFlush); err != nil || !bytes.Equal(got, data) {
			t.Fatalf("got %d of %d bytes: %v", len(got), len(data), err)
		}
		cut := packed[:rapid.IntRange(0, len(packed)-1).Draw(t, "cut")]
		if got, err := drive(NewDecompressor(format, nil), cut, 1000, 1000, NoFlush); err == nil || !bytes.HasPrefix(data, got) {
			t.Fatalf("cut data gave %d bytes and %v", len(got), err)
		}
	})
}

func TestADroppedDecompressorEndsItsGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	for range 50 {
		_, _, _ = NewDecompressor(Gzip, nil).Step(NoFlush, []byte{gzipMagic}, make([]byte, 1))
	}
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > before+5; time.Sleep(time.Millisecond) {
		if runtime.GC(); time.Now().After(deadline) {
			t.Fatalf("%d goroutines are left", runtime.NumGoroutine()-before)
		}
	}
}

func FuzzDecompress(f *testing.F) {
	for _, format := range []Format{Zlib, Gzip} {
		compressor, _ := NewCompressor(format, 1, nil)
		packed, _ := drive(compressor, []byte("abcabcabc"), 100, 100, NoFlush)
		f.Add(packed)
	}
	f.Fuzz(func(t *testing.T, packed []byte) {
		whole, wholeErr := drive(NewDecompressor(Either, nil), packed, len(packed), 1<<16, NoFlush)
		pieces, piecesErr := drive(NewDecompressor(Either, nil), packed, 1, 7, NoFlush)
		if !bytes.Equal(whole, pieces) || (wholeErr == nil) != (piecesErr == nil) {
			t.Errorf("whole: %d bytes, %v; in pieces: %d bytes, %v", len(whole), wholeErr, len(pieces), piecesErr)
		}
	})
}
