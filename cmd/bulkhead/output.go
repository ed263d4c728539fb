package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/bulkhead/bulkhead/internal/prose"
)

// shownCall is how many bytes of a call a listing shows. Its JSON form has more.
const shownCall = 200

// A checkedWriter keeps its last error, so that a command need not test each line that it prints.
type checkedWriter struct {
	to  io.Writer
	err error
}

func (w *checkedWriter) Write(p []byte) (int, error) {
	n, err := w.to.Write(p)
	if err != nil {
		w.err = err
	}
	return n, err
}

// say prints a line for a person. Control characters in its arguments are escaped.
func say(cmd *cobra.Command, format string, args ...any) {
	for i, arg := range args {
		if v := reflect.ValueOf(arg); v.Kind() == reflect.String {
			args[i] = prose.Escape(v.String())
		}
	}
	_, _ = fmt.Fprintf(cmd.OutOrStdout(), format+"\n", args...) // main reports it
}

// printJSON prints v on one line.
func printJSON(cmd *cobra.Command, v any) error {
	enc := json.NewEncoder(cmd.OutOrStdout())
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}

// useColor reports whether standard output is a terminal that wants colour.
func useColor() bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(os.Stdout.Fd()))
}

func localTime(t time.Time) string { return t.Local().Format(time.DateTime) }
