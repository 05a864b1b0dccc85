package main

import (
	"encoding/json"
	"os"
	"strings"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
)

// node is an object in one of CLDR's files. What is missing reads as empty.
type node map[string]any

var sharedFiles = map[string]node{}

func read(path string) (root node) {
	check(json.Unmarshal(must(os.ReadFile("node_modules/"+path)), &root))
	return root
}

func supplemental(file string) node {
	if sharedFiles[file] == nil {
		sharedFiles[file] = read("cldr-core/supplemental/" + file + ".json").at("supplemental")
	}
	return sharedFiles[file]
}

func local(pkg, locale, file string) node {
	return read("cldr-"+pkg+"-full/main/"+locale+"/"+file+".json").at("main", locale)
}

func (n node) at(path ...string) node {
	for _, key := range path {
		n, _ = n[key].(map[string]any)
	}
	return n
}

func (n node) text(key string) string {
	if annotated := n.at(key); annotated != nil {
		return annotated.text("_value")
	}
	text, _ := n[key].(string)
	return text
}

func (n node) list(key string) (texts []string) {
	for _, item := range n[key].([]any) {
		texts = append(texts, item.(string))
	}
	return texts
}

// texts returns the entries whose keys start with prefix, by the rest of the key, without variants.
func (n node) texts(prefix string) map[string]string {
	texts := map[string]string{}
	for key := range n {
		if rest, ok := strings.CutPrefix(key, prefix); ok && !strings.Contains(rest, "-") && n.text(key) != "" {
			texts[rest] = n.text(key)
		}
	}
	return texts
}

// forms returns the plural forms of an entry, without those that equal "other".
func (n node) forms(key string) cldr.Forms {
	forms := n.texts(key + "-count-")
	for category, text := range forms {
		if category != "other" && text == forms["other"] {
			delete(forms, category)
		}
	}
	return forms
}
