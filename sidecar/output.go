package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// printTable writes aligned columns to stdout. Cells may hold anyone's text.
func printTable(header []string, rows [][]string) error {
	out := bufio.NewWriter(os.Stdout)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{header}, rows...) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = plaintext.Line(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush() // out keeps the error
	return out.Flush()
}

// printJSON writes a Go value to stdout as indented JSON.
func printJSON(value any) error {
	encoded, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err != nil {
		return err
	}
	return printRawJSON(encoded)
}

func printRawJSON(encoded []byte) error {
	_, err := fmt.Println(indentJSON(encoded))
	return err
}

// indentJSON keeps numbers and strings as they are written, but for escaping what a terminal would act on.
func indentJSON(encoded []byte) string {
	value := jsontext.Value(encoded).Clone()
	_ = value.Indent(jsontext.WithIndent("  ")) // what is not JSON stays as it is
	return plaintext.Block(string(value))
}

// say tells the person something, on stderr.
func say(format string, arguments ...any) {
	fmt.Fprintln(os.Stderr, plaintext.Line(fmt.Sprintf(format, arguments...)))
}

// jsonArgument reads the optional argument at index: JSON, or "-" for standard input. It is nil when absent.
func jsonArgument(arguments []string, index int) ([]byte, error) {
	if index >= len(arguments) {
		return nil, nil
	}
	data := []byte(arguments[index])
	if arguments[index] == "-" {
		var err error
		if data, err = io.ReadAll(io.LimitReader(os.Stdin, 2*pluginsdk.MaxValueSize+3)); err != nil {
			return nil, err
		}
	}
	if data = jsonfile.UTF8(data); len(data) > pluginsdk.MaxValueSize {
		return nil, refusal(fmt.Errorf("the JSON is %w", pluginsdk.ErrValueTooLarge))
	}
	if err := jsonfile.Decode(data, new(jsontext.Value)); err != nil {
		return nil, refusal(fmt.Errorf(`the argument must be JSON, such as '{"count":6}': %w`, err))
	}
	return data, nil
}
