package web

import (
	"encoding/hex"
	"net/url"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/buffer"
	whatwg "github.com/nlnwa/whatwg-url/url"
)

// The URL standard has added "^" to what a path escapes.
var urlParser = sync.OnceValue(func() whatwg.Parser {
	return whatwg.NewParser(whatwg.WithPathPercentEncodeSet(whatwg.PathPercentEncodeSet.Set('^')))
})

// parseURL returns the parts of a URL, which may be relative to a base, or undefined.
func (p *platform) parseURL(call goja.FunctionCall) goja.Value {
	input, base := call.Argument(0).String(), call.Argument(1)
	parse := urlParser().Parse
	if !goja.IsUndefined(base) {
		parent, err := parse(base.String())
		if err != nil {
			return goja.Undefined()
		}
		parse = parent.Parse
	}
	u, err := parse(input)
	if err != nil {
		return goja.Undefined()
	}
	return p.urlParts(u)
}

// updateURL sets one part of a URL and returns them all. A value that does not fit changes nothing.
func (p *platform) updateURL(call goja.FunctionCall) goja.Value {
	u, err := urlParser().Parse(call.Argument(0).String())
	if err != nil {
		p.Throw("TypeError", "Invalid URL")
	}
	map[string]func(string){
		"protocol": u.SetProtocol, "username": u.SetUsername, "password": u.SetPassword,
		"host": u.SetHost, "hostname": u.SetHostname, "port": u.SetPort,
		"pathname": u.SetPathname, "search": u.SetSearch, "hash": u.SetHash,
	}[call.Argument(1).String()](call.Argument(2).String())
	return p.urlParts(u)
}

func (p *platform) urlParts(u *whatwg.Url) goja.Value {
	parts := p.VM.CreateObject(nil)
	for _, part := range [][2]string{
		{"href", u.Href(false)}, {"protocol", u.Protocol()}, {"username", u.Username()}, {"password", u.Password()},
		{"host", u.Host()}, {"hostname", u.Hostname()}, {"port", u.Port()},
		{"pathname", u.Pathname()}, {"search", u.Search()}, {"hash", u.Hash()},
	} {
		define(parts, part[0], p.VM.ToValue(part[1]))
	}
	return parts
}

// parseForm splits application/x-www-form-urlencoded text into pairs.
func (p *platform) parseForm(call goja.FunctionCall) goja.Value {
	var pairs []any
	for field := range strings.SplitSeq(call.Argument(0).String(), "&") {
		if field != "" {
			name, value, _ := strings.Cut(field, "=")
			pairs = append(pairs, p.VM.NewArray(unescapeForm(name), unescapeForm(value)))
		}
	}
	return p.VM.NewArray(pairs...)
}

// unescapeForm differs from url.QueryUnescape in keeping a stray "%".
func unescapeForm(text string) string {
	data := []byte(strings.ReplaceAll(text, "+", " "))
	plain := data[:0]
	for i := 0; i < len(data); i++ {
		b := [1]byte{data[i]}
		if b[0] == '%' && i+2 < len(data) {
			if _, err := hex.Decode(b[:], data[i+1:i+3]); err == nil {
				i += 2
			}
		}
		plain = append(plain, b[0])
	}
	return buffer.StringCodecByName("utf8").Encode(plain)
}

// escapeForm differs from url.QueryEscape in two characters.
func (p *platform) escapeForm(call goja.FunctionCall) goja.Value {
	escaped := url.QueryEscape(call.Argument(0).String())
	return p.VM.ToValue(strings.ReplaceAll(strings.ReplaceAll(escaped, "%2A", "*"), "~", "%7E"))
}
