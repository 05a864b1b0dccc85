package node

import (
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/md5"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"hash"
	"maps"
	"slices"

	"github.com/dop251/goja"
	"golang.org/x/crypto/blake2b"
	"golang.org/x/crypto/blake2s"
	"golang.org/x/crypto/ripemd160" //nolint:staticcheck // Node has it
	"golang.org/x/crypto/scrypt"
)

// hashState is opaque to JavaScript, which can only hand it back.
type hashState struct{ hash hash.Hash }

func (p *platform) cryptoNatives() natives {
	hashes := map[string]func() hash.Hash{
		"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224, "sha256": sha256.New,
		"sha384": sha512.New384, "sha512": sha512.New, "sha512-224": sha512.New512_224, "sha512-256": sha512.New512_256,
		"sha3-224": func() hash.Hash { return sha3.New224() }, "sha3-256": func() hash.Hash { return sha3.New256() },
		"sha3-384": func() hash.Hash { return sha3.New384() }, "sha3-512": func() hash.Hash { return sha3.New512() },
		"ripemd160":  ripemd160.New,
		"blake2b512": func() hash.Hash { h, _ := blake2b.New512(nil); return h }, // only a key can be wrong
		"blake2s256": func() hash.Hash { h, _ := blake2s.New256(nil); return h },
	}
	named := func(call goja.FunctionCall) func() hash.Hash { return hashes[call.Argument(0).String()] }
	underWay := func(call goja.FunctionCall) hash.Hash { return call.Argument(0).Export().(*hashState).hash }
	return natives{
		"hashes": func(goja.FunctionCall) goja.Value {
			var names []any
			for _, name := range slices.Sorted(maps.Keys(hashes)) {
				names = append(names, name)
			}
			return p.VM.NewArray(names...)
		},
		"start": func(call goja.FunctionCall) goja.Value {
			if goja.IsUndefined(call.Argument(1)) {
				return p.VM.ToValue(&hashState{named(call)()})
			}
			return p.VM.ToValue(&hashState{hmac.New(named(call), p.view(call.Argument(1)))})
		},
		"update": func(call goja.FunctionCall) goja.Value {
			if data := call.Argument(1); goja.IsString(data) {
				underWay(call).Write([]byte(data.String()))
			} else {
				underWay(call).Write(p.view(data))
			}
			return goja.Undefined()
		},
		"copy": func(call goja.FunctionCall) goja.Value {
			cloner, ok := underWay(call).(hash.Cloner)
			if !ok {
				p.Throw("Error", "Only an MD5 or SHA hash can be copied")
			}
			clone, err := cloner.Clone()
			if err != nil {
				p.Throw("Error", err.Error())
			}
			return p.VM.ToValue(&hashState{clone})
		},
		"sum": func(call goja.FunctionCall) goja.Value { return p.arrayBuffer(underWay(call).Sum(nil)) },
		"pbkdf2": func(call goja.FunctionCall) goja.Value {
			password, salt := string(p.view(call.Argument(1))), p.view(call.Argument(2))
			return p.derived(pbkdf2.Key(named(call), password, salt, integer(call, 3), integer(call, 4)))
		},
		"hkdf": func(call goja.FunctionCall) goja.Value {
			secret, salt, info := p.view(call.Argument(1)), p.view(call.Argument(2)), string(p.view(call.Argument(3)))
			return p.derived(hkdf.Key(named(call), secret, salt, info, integer(call, 4)))
		},
		"scrypt": func(call goja.FunctionCall) goja.Value {
			return p.derived(scrypt.Key(p.view(call.Argument(0)), p.view(call.Argument(1)), integer(call, 2), integer(call, 3), integer(call, 4), integer(call, 5)))
		},
		"fillRandom": func(call goja.FunctionCall) goja.Value {
			_, _ = rand.Read(p.view(call.Argument(0))) // it never fails
			return goja.Undefined()
		},
		"equal": func(call goja.FunctionCall) goja.Value {
			return p.VM.ToValue(hmac.Equal(p.view(call.Argument(0)), p.view(call.Argument(1))))
		},
	}
}

func (p *platform) derived(key []byte, err error) goja.Value {
	if err != nil {
		p.Throw("RangeError", err.Error())
	}
	return p.arrayBuffer(key)
}

func integer(call goja.FunctionCall, argument int) int {
	return int(call.Argument(argument).ToInteger())
}
