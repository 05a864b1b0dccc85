package server

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

// maxBody leaves room above the limit on arguments, so that a call which is
// merely too large gets that limit's own answer.
const maxBody = 16 << 20

// readBody returns the whole body. When it reports false, it has answered.
func readBody(w http.ResponseWriter, r *http.Request) (body []byte, ok bool) {
	var err error
	switch {
	case r.ContentLength > maxBody:
		err = &http.MaxBytesError{Limit: maxBody}
	case r.ContentLength < 0:
		body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	default:
		if err = awaitShare(r); err == nil {
			body = make([]byte, r.ContentLength)
			_, err = io.ReadFull(r.Body, body)
		}
	}
	if err == nil {
		return jsonfile.UTF8(body), true
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		writeError(w, r, http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is over the limit of %d MiB", maxBody>>20))
	} else if errors.Is(err, errBusy) {
		discardBody(r)
		w.Header().Set("Retry-After", "1")
		writeError(w, r, http.StatusServiceUnavailable, err.Error())
	} else {
		writeError(w, r, http.StatusBadRequest, "the body did not arrive whole: "+err.Error())
	}
	return nil, false
}

// readJSON decodes the body into v. An empty body means {}, and unknown keys
// are ignored. When it reports false, it has answered.
func readJSON(w http.ResponseWriter, r *http.Request, v any) bool {
	body, ok := readBody(w, r)
	if !ok || len(bytes.TrimSpace(body)) == 0 {
		return ok
	}
	if err := jsonfile.Decode(body, v); err != nil {
		writeError(w, r, http.StatusBadRequest, "the body is not the JSON that this route takes: "+err.Error())
		return false
	}
	return true
}

// encodeJSON is for our own types, which always encode.
func encodeJSON(v any) []byte {
	encoded, err := json.Marshal(v, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.Deterministic(true))
	if err != nil {
		panic(err)
	}
	return encoded
}

func writeJSON(w http.ResponseWriter, status int, v any) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if w.Header().Get("Cache-Control") == "" {
		w.Header().Set("Cache-Control", "no-store")
	}
	writeEncoded(w, status, encodeJSON(v))
}

// jsonType is shared by all answers, and never changed.
var jsonType = []string{"application/json"}

// writeEncoded sends parts, which together are one JSON value, without joining them.
func writeEncoded(w http.ResponseWriter, status int, parts ...[]byte) {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	w.Header()["Content-Type"] = jsonType
	w.Header()["Content-Length"] = []string{strconv.Itoa(size)}
	w.WriteHeader(status)
	for _, part := range parts {
		_, _ = w.Write(part) // a client that has left needs no answer
	}
}

// writeError answers {message}, or {error} under /api/plugins, whose contract differs.
func writeError(w http.ResponseWriter, r *http.Request, status int, message string) {
	key := "message"
	if strings.HasPrefix(r.URL.Path+"/", "/api/plugins/") {
		key = "error"
	}
	writeJSON(w, status, map[string]string{key: message})
}
