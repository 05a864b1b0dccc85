package node

import (
	"bytes"
	"errors"
	"hash/crc32"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/node/zstream"
)

func (p *platform) compressor(call goja.FunctionCall) goja.Value {
	codec, err := zstream.NewCompressor(zstream.Format(call.Argument(0).String()), integer(call, 1), bytes.Clone(p.view(call.Argument(2))))
	if err != nil {
		p.Throw("RangeError", err.Error())
	}
	return p.codec(codec)
}

func (p *platform) brotliCompressor(call goja.FunctionCall) goja.Value {
	return p.codec(zstream.NewBrotliCompressor(integer(call, 0), integer(call, 1)))
}

func (p *platform) decompressor(call goja.FunctionCall) goja.Value {
	return p.codec(zstream.NewDecompressor(zstream.Format(call.Argument(0).String()), bytes.Clone(p.view(call.Argument(1)))))
}

func (p *platform) codec(codec zstream.Codec) goja.Value {
	return p.object(natives{
		"step": func(call goja.FunctionCall) goja.Value {
			read, written, err := codec.Step(zstream.Flush(integer(call, 0)), p.view(call.Argument(1)), p.view(call.Argument(2)))
			if failure, failed := errors.AsType[*zstream.Error](err); failed {
				return p.VM.NewArray(read, written, failure.Code, failure.Message)
			}
			return p.VM.NewArray(read, written)
		},
		"close": func(goja.FunctionCall) goja.Value {
			codec.Close()
			return goja.Undefined()
		},
	})
}

func (p *platform) crc32(call goja.FunctionCall) goja.Value {
	return p.VM.ToValue(crc32.Update(uint32(call.Argument(1).ToInteger()), crc32.IEEETable, p.view(call.Argument(0))))
}
