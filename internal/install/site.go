// Package install registers bulkhead with coding agents, and knows where each
// of them keeps its settings.
package install

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/bulkhead/bulkhead/internal/hook"
	"github.com/bulkhead/bulkhead/internal/state"
	"github.com/bulkhead/bulkhead/paths"
)

// PiName is the name of the one agent that takes an extension, and not a hook.
const PiName = "pi"

// Agents returns the name of each agent that bulkhead can guard.
func Agents() []string {
	names := []string{PiName}
	for _, a := range hook.Agents {
		names = append(names, string(a))
	}
	return names
}

// A Site is a user's account and one of their projects.
type Site struct {
	Home, Project string
	Getenv        func(string) string
	// Binary is the path by which agents are to start this bulkhead.
	Binary string
}

// NewSite returns this process's site, for the project with the given root.
func NewSite(project string) (Site, error) {
	home := os.Getenv("HOME")
	if !filepath.IsAbs(home) {
		return Site{}, errors.New("HOME is not set to an absolute path")
	}
	binary, err := os.Executable()
	if err != nil {
		return Site{}, err
	}
	// A package manager's link outlives the versioned file that it leads to.
	if called, err := exec.LookPath(os.Args[0]); err == nil && filepath.IsAbs(called) && paths.Real(called) == paths.Real(binary) {
		binary = called
	}
	return Site{filepath.Clean(home), project, os.Getenv, binary}, nil
}

// State returns the user's state directory.
func (s Site) State() state.Dir { return state.Find(s.Getenv) }

// UserDir returns the directory of the user's settings for the named agent.
func (s Site) UserDir(agent string) string {
	switch hook.Agent(agent) {
	case hook.ClaudeCode:
		return filepath.Clean(cmp.Or(s.Getenv("CLAUDE_CONFIG_DIR"), s.Home+"/.claude"))
	case hook.Codex:
		return filepath.Clean(cmp.Or(s.Getenv("CODEX_HOME"), s.Home+"/.codex"))
	case hook.Gemini:
		return filepath.Clean(cmp.Or(s.Getenv("GEMINI_CLI_HOME"), s.Home) + "/.gemini")
	}
	return s.piDir("PI_CODING_AGENT_DIR", "~/.pi/agent")
}

// piDir returns the directory that a variable of pi's names, in which pi expands ~ by itself.
func (s Site) piDir(variable, fallback string) string {
	dir := cmp.Or(s.Getenv(variable), fallback)
	if paths.Within(dir, "~") {
		dir = s.Home + dir[1:]
	}
	return filepath.Clean(dir)
}

// TranscriptDirs returns the directories in which the user's agents keep
// transcripts, as far as they exist.
func (s Site) TranscriptDirs() []string {
	codex := s.UserDir(string(hook.Codex))
	return slices.DeleteFunc([]string{
		s.piDir("PI_CODING_AGENT_SESSION_DIR", s.UserDir(PiName)+"/sessions"),
		s.UserDir(string(hook.ClaudeCode)) + "/projects",
		codex + "/sessions",
		codex + "/archived_sessions",
	}, func(dir string) bool {
		_, err := os.Stat(dir)
		return errors.Is(err, fs.ErrNotExist)
	})
}

// program returns the agent's command, which also names its directory in a project.
func program(agent string) string {
	if agent == string(hook.ClaudeCode) {
		return "claude"
	}
	return agent
}

// Found reports whether the user has settings for the agent, and whether it is on the PATH.
func (s Site) Found(agent string) (used, onPath bool) {
	_, err := exec.LookPath(program(agent))
	return exists(s.UserDir(agent)), err == nil
}

// InProject reports whether there is a project, which home and / are not.
func (s Site) InProject() bool { return s.Project != paths.Real(s.Home) && s.Project != "/" }

// HookFile returns the file that install edits, for the user or for the project.
func (s Site) HookFile(agent hook.Agent, project bool) HookFile {
	dir, name := s.UserDir(string(agent)), "settings.json"
	if project {
		dir = filepath.Join(s.Project, "."+program(string(agent)))
	}
	if agent == hook.Codex {
		name = "hooks.json"
	}
	return HookFile{Agent: agent, Path: filepath.Join(dir, name), Project: project, binary: s.Binary, state: s.State()}
}

// HookFiles returns each file in which the agent looks for hooks, the user's first.
func (s Site) HookFiles(agent hook.Agent) []HookFile {
	files := []HookFile{s.HookFile(agent, false)}
	if !s.InProject() {
		return files
	}
	project := s.HookFile(agent, true)
	files = append(files, project)
	if agent == hook.ClaudeCode {
		project.Path = filepath.Join(filepath.Dir(project.Path), "settings.local.json")
		files = append(files, project)
	}
	return files
}

// PiExtension returns the extension that pi discovers, for the user or in the project.
func (s Site) PiExtension(project bool) PiExtension {
	if project {
		return discoveredIn(s.Project+"/.pi", "--project")
	}
	return discoveredIn(s.UserDir(PiName), "")
}

// PiHub returns the extension that agent-hub finds in the project.
func (s Site) PiHub() PiExtension { return hubIn(s.Project) }

// PiExtensions returns each place for the pi extension, the user's first.
func (s Site) PiExtensions() []PiExtension {
	if !s.InProject() {
		return []PiExtension{s.PiExtension(false)}
	}
	return []PiExtension{s.PiExtension(false), s.PiExtension(true), s.PiHub()}
}

// PiPackages returns the engine of each copy that pi's own installer made from git.
func (s Site) PiPackages() (engines []string) {
	dir := s.UserDir(PiName)
	clones, _ := fs.Glob(os.DirFS(dir), "git/*/*/bulkhead") // the pattern is sound
	for _, clone := range clones {
		engines = append(engines, filepath.Join(dir, clone, "bin", "bulkhead"))
	}
	return engines
}

// Installed returns the files through which the named agent starts bulkhead.
func (s Site) Installed(agent string) (files []string) {
	if agent == PiName {
		for _, x := range s.PiExtensions() {
			files = append(files, x.Entries()...)
		}
		return append(files, s.PiPackages()...)
	}
	for _, f := range s.HookFiles(hook.Agent(agent)) {
		if found, _ := f.Registrations(); len(found) > 0 { // a broken file starts nothing
			files = append(files, f.Path)
		}
	}
	return files
}
