package web

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"

	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// InstallFetch defines the global fetch. transport gives the Transport of src/fetch.ts, on first use.
func InstallFetch(r *realm.Realm, transport func() *goja.Object) {
	r.Lazy(r.VM.GlobalObject(), func() *goja.Object {
		connect, _ := goja.AssertFunction(r.Provided("fetch").Get("connect"))
		connected, err := connect(goja.Undefined(), transport())
		realm.Must(err)
		return connected.ToObject(r.VM)
	}, "fetch")
}

// Bytes returns the memory of an ArrayBuffer, a typed array or a DataView.
func Bytes(value goja.Value) (data []byte, ok bool) {
	object, isObject := value.(*goja.Object)
	if !isObject {
		return nil, false
	}
	whole := is[goja.ArrayBuffer](object)
	holder := value
	if !whole {
		holder = object.Get("buffer")
	}
	if holder == nil || !is[goja.ArrayBuffer](holder) {
		return nil, false
	}
	if whole {
		return holder.Export().(goja.ArrayBuffer).Bytes(), true
	}
	offset, length := object.Get("byteOffset"), object.Get("byteLength")
	if offset == nil || length == nil {
		return nil, false
	}
	from, count := offset.ToInteger(), length.ToInteger()
	data = holder.Export().(goja.ArrayBuffer).Bytes()
	if from < 0 || count < 0 || from > int64(len(data))-count {
		return nil, false
	}
	return data[from : from+count], true
}

// parseMultipart gives [name, file name or null, type, bytes] for each part of a form, or undefined if it is malformed.
func (p *platform) parseMultipart(call goja.FunctionCall) goja.Value {
	_, parameters, _ := mime.ParseMediaType(call.Argument(1).String())
	reader := multipart.NewReader(bytes.NewReader(p.view(call.Argument(0))), parameters["boundary"])
	var parts []any
	for {
		part, err := reader.NextRawPart()
		if err == io.EOF { //nolint:errorlint // a wrapped one is a form cut short
			return p.VM.NewArray(parts...)
		}
		if err != nil {
			return goja.Undefined()
		}
		data, readErr := io.ReadAll(part)
		_, disposition, err := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
		if errors.Join(readErr, err) != nil {
			return goja.Undefined()
		}
		var fileName any
		if name, isFile := disposition["filename"]; isFile {
			fileName = name
		}
		parts = append(parts, p.VM.NewArray(disposition["name"], fileName, part.Header.Get("Content-Type"), p.arrayBuffer(data)))
	}
}

// href gives [the URL as the standard writes it, whether it has credentials], or undefined. It spares a request the class URL.
func (p *platform) href(call goja.FunctionCall) goja.Value {
	u, err := urlParser().Parse(call.Argument(0).String())
	if err != nil {
		return goja.Undefined()
	}
	return p.VM.NewArray(u.Href(false), u.Username() != "" || u.Password() != "")
}
