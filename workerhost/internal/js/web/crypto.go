package web

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"hash"

	"github.com/dop251/goja"
	"github.com/google/uuid"
)

func (p *platform) fillRandom(call goja.FunctionCall) goja.Value {
	_, _ = rand.Read(p.view(call.Argument(0))) // it never fails
	return goja.Undefined()
}

func (p *platform) uuid(goja.FunctionCall) goja.Value { return p.VM.ToValue(uuid.NewString()) }

func (p *platform) digest(call goja.FunctionCall) goja.Value {
	return p.sum(p.hashNamed(call.Argument(0))(), call.Argument(1))
}

func (p *platform) hmac(call goja.FunctionCall) goja.Value {
	return p.sum(hmac.New(p.hashNamed(call.Argument(0)), p.view(call.Argument(1))), call.Argument(2))
}

func (p *platform) equal(call goja.FunctionCall) goja.Value {
	return p.VM.ToValue(hmac.Equal(p.view(call.Argument(0)), p.view(call.Argument(1))))
}

func (p *platform) sum(h hash.Hash, data goja.Value) goja.Value {
	h.Write(p.view(data))
	return p.arrayBuffer(h.Sum(nil))
}

func (p *platform) hashNamed(name goja.Value) func() hash.Hash {
	switch name.String() {
	case "SHA-1":
		return sha1.New
	case "SHA-256":
		return sha256.New
	case "SHA-384":
		return sha512.New384
	case "SHA-512":
		return sha512.New
	}
	panic(p.VM.NewTypeError("Unknown hash %s", name))
}
