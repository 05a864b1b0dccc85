// Package console is the operator's web page. Its files hold no data and need
// no token: the page signs in, then reads the API like any other client.
package console

import (
	"embed"
	"io/fs"
	"net/http"
)

// static/console.js is built from src by "make js".
//
//go:embed static
var files embed.FS

// policy runs the console's own script and no other, and makes the browser
// refuse every attempt to turn a string into markup. A tool's images are data: addresses.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Paths lists what Handler serves.
func Paths() []string {
	return []string{"/", "/console.js", "/console.css", "/icon.svg"}
}

// Handler serves the page and its files.
func Handler() http.Handler {
	static, _ := fs.Sub(files, "static") // the name is a valid path
	server := http.FileServerFS(static)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-cache")
		server.ServeHTTP(w, r)
	})
}
