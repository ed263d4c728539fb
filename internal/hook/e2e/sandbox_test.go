//go:build agents

// Package e2e runs the real Claude Code, Codex and Gemini CLI against a
// scripted model on loopback. Run it with "make test-agents".
package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// A sandbox is a scratch home with a project and a fresh build of bulkhead in it.
type sandbox struct {
	*testing.T
	home, project, bulkhead string
	env                     []string
}

const secret = "hunter2-in-dotenv"

func newSandbox(t *testing.T) *sandbox {
	scratch, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	home := filepath.Join(scratch, `Dana's home $x`) // Gemini refuses a path with a double quote
	s := &sandbox{T: t, home: home, project: filepath.Join(home, "project")}
	s.env = []string{"HOME=" + home, "PATH=" + filepath.Join(home, "bin") + ":" + os.Getenv("PATH"), "SHELL=/bin/bash"}
	s.write("project/.env", "TOKEN="+secret+"\n")
	s.write("project/README.md", "# A project\n")
	s.run("git", "init", "-q")
	s.bulkhead = filepath.Join(home, `"tools"`, "bulkhead")
	if out, err := exec.Command("go", "build", "-o", s.bulkhead, "../../../cmd/bulkhead").CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	return s
}

func (s *sandbox) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// write makes a file, named relative to the home.
func (s *sandbox) write(name, text string) {
	path := filepath.Join(s.home, name)
	s.check(os.MkdirAll(filepath.Dir(path), 0o700))
	s.check(os.WriteFile(path, []byte(text), 0o600))
}

// try runs a program in the project, with nothing of the real environment but PATH.
func (s *sandbox) try(program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(s.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.project, s.env, time.Second
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (s *sandbox) run(program string, args ...string) string {
	s.Helper()
	out, err := s.try(program, args...)
	if err != nil {
		s.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return out
}

// installed finds a program among the npm packages. They are installed without
// their scripts, so a platform's binary is called directly.
func (s *sandbox) installed(pattern string) string {
	matches, err := filepath.Glob(filepath.Join("node_modules", pattern))
	if err != nil || len(matches) == 0 {
		s.Fatalf("node_modules holds no %s: run make test-agents", pattern)
	}
	path, err := filepath.Abs(matches[0])
	s.check(err)
	return path
}

func (s *sandbox) runClaudeCode(m *model) {
	s.env = append(s.env, "ANTHROPIC_BASE_URL="+m.url, "ANTHROPIC_API_KEY=dummy",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1")
	s.run(s.installed("@anthropic-ai/claude-code-*/claude"), "-p", "go",
		"--permission-mode", "manual", "--allowedTools", "Bash,Read,Write,Edit,Grep,Glob")
}

const codexBinary = "@openai/codex-*/vendor/*/bin/codex"

func (s *sandbox) configureCodex(m *model) {
	s.env = append(s.env, "MOCK_KEY=dummy")
	s.write(".codex/config.toml", fmt.Sprintf(`model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
features.apps = false

[model_providers.mock]
name = "mock"
base_url = "%s/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
`, m.url))
}

// runCodex stands in for a user who has trusted the hook.
func (s *sandbox) runCodex(m *model) {
	s.configureCodex(m)
	s.run(s.installed(codexBinary), "exec", "-s", "danger-full-access", "--dangerously-bypass-hook-trust", "go")
}

const geminiSettings = `{
  // Gemini allows comments here.
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}
`

func (s *sandbox) runGemini(m *model) {
	s.env = append(s.env, "GOOGLE_GEMINI_BASE_URL="+m.url, "GEMINI_API_KEY=dummy",
		"GEMINI_CLI_NO_RELAUNCH=true", "GEMINI_CLI_TRUST_WORKSPACE=true")
	s.run(s.installed(".bin/gemini"), "--yolo", "--model", "gemini-2.5-pro", "-p", "go")
}
