package server

import (
	_ "embed"
	"net/http"
)

//go:embed openapi.json
var openAPI string

func describe(w http.ResponseWriter, r *http.Request, _ string) { writeTagged(w, r, []byte(openAPI)) }
