//go:build e2e

// Package e2e drives the real pi, with the extension loaded, against a scripted
// model on loopback. Every call in it is harmless if the guard fails.
//
// It runs the newest pi that the Node on PATH supports, unless -pi names one.
package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	newPi = "1.11.0" // needs Node 22.19
	oldPi = "0.73.1"
)

var piVersion = flag.String("pi", "", "the `version` of pi to run: "+newPi+" or "+oldPi)

var (
	repo     string // the checkout
	node     string
	piScript string
	bulkhead string // the binary, built for this run
)

func TestMain(m *testing.M) {
	flag.Parse()
	log.SetFlags(0)
	dir, err := os.MkdirTemp("", "bulkhead-bin")
	if err != nil {
		log.Fatal(err)
	}
	code := 1
	if err := prepare(dir); err != nil {
		log.Print(err)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

func prepare(bin string) (err error) {
	if repo, err = filepath.Abs("../.."); err != nil {
		return err
	}
	// A version manager's shim would not work in a scratch home.
	out, err := exec.Command("node", "-p", "process.versions.node + ' ' + process.execPath").Output()
	if err != nil {
		return fmt.Errorf("these tests need Node 20.6 or later: %w", err)
	}
	version, path, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil {
		return err
	}
	node = path
	switch newNode := cmp.Or(major-22, minor-19) >= 0; {
	case newNode && (*piVersion == "" || *piVersion == newPi):
		*piVersion, piScript = newPi, "@earendil-works/pi-coding-agent/dist/bundle/cli.js"
	case *piVersion == "" || *piVersion == oldPi:
		*piVersion, piScript = oldPi, "@mariozechner/pi-coding-agent/dist/cli.js"
	default:
		return fmt.Errorf("cannot run pi %s on Node %s", *piVersion, version)
	}
	log.Printf("pi %s on Node %s", *piVersion, version)
	piScript = filepath.Join(repo, "pi/node_modules", piScript)
	if _, err := os.Stat(piScript); err != nil {
		return fmt.Errorf("%w: run `npm ci` in pi/", err)
	}

	bulkhead = filepath.Join(bin, "bulkhead")
	build := exec.Command("go", "build", "-trimpath", "-o", bulkhead, repo+"/cmd/bulkhead")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return build.Run()
}
