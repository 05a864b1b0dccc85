package access

import (
	"bytes"
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// A placeholder has only characters that no URL, form or JSON encoder changes.
// A name has no "-", so one placeholder is never the start of another.
const (
	placeholderStart = "sidecar-secret-"
	placeholderEnd   = "-placeholder"
)

// Placeholder is what a plugin holds in place of a secret.
func Placeholder(name string) string { return placeholderStart + name + placeholderEnd }

// fillSecrets returns the URL and the headers to send, with this origin's secrets in them.
func (e *exchange) fillSecrets(grant *granted, origin string) (target string, header http.Header, err error) {
	path, query := strictPath(e.location.Pathname()), e.location.Search()
	header = e.header
	if len(e.call.Asked.Secrets) == 0 {
		return origin + path + query, header, nil
	}
	header = header.Clone()
	scheme, encoded, _ := strings.Cut(header.Get("Authorization"), " ")
	var credentials string
	if decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded)); err == nil && strings.EqualFold(scheme, "Basic") {
		credentials = string(decoded)
	}
	var inHeaders, inQuery []string
	for name, asked := range e.call.Asked.Secrets {
		placeholder := Placeholder(name)
		value, isSet := grant.Secrets[name]
		isForOrigin := grant.Asked.Secrets[name].Host == asked.Host && grant.Hosts[asked.Host].Origin == origin
		inHeader := headersHold(header, placeholder)
		used := inHeader || strings.Contains(query, placeholder) || strings.Contains(credentials, placeholder)
		switch {
		case !isForOrigin && (used || strings.Contains(path, placeholder) || bytes.Contains(e.body, []byte(placeholder))):
			return "", nil, refuse(SecretMisuse, "the secret %s is for the host %s, and may not be sent to %s", name, asked.Host, origin)
		case used && !isSet:
			return "", nil, refuse(NotGranted, "the secret %s is not set", name)
		case inHeader && !httpguts.ValidHeaderFieldValue(value):
			return "", nil, refuse(SecretMisuse, "the secret %s has a line break or a control character, so it cannot go in a header: set it again", name)
		case used:
			inHeaders = append(inHeaders, placeholder, value)
			inQuery = append(inQuery, placeholder, strings.ReplaceAll(url.QueryEscape(value), "+", "%20"))
		}
	}
	if inHeaders == nil {
		return origin + path + query, header, nil
	}
	fill := strings.NewReplacer(inHeaders...)
	for _, values := range header {
		for i, value := range values {
			values[i] = fill.Replace(value)
		}
	}
	// Basic authentication hides the placeholder in base64, and an echo must come back as the plugin wrote it.
	if filled := fill.Replace(credentials); filled != credentials {
		sent := base64.StdEncoding.EncodeToString([]byte(filled))
		header.Set("Authorization", scheme+" "+sent)
		e.masks = append(masks{maskOf([]form{{text: sent, shown: strings.TrimSpace(encoded)}})}, e.masks...)
	}
	return origin + path + strings.NewReplacer(inQuery...).Replace(query), header, nil
}

func headersHold(header http.Header, text string) bool {
	for _, values := range header {
		for _, value := range values {
			if strings.Contains(value, text) {
				return true
			}
		}
	}
	return false
}
