package agent

import "time"

// All lists every agent.
var All = []*Agent{Pi, ClaudeCode, Codex, gemini, Copilot, cursor, openCode, Qwen, kimi, Droid}

// The answers that Claude Code brought in, and others took over.
const (
	before        = `{"hookSpecificOutput":{"hookEventName":"PreToolUse",`
	claudeDeny    = before + `"permissionDecision":"deny","permissionDecisionReason":$TEXT}}`
	claudeAsk     = before + `"permissionDecision":"ask","permissionDecisionReason":$TEXT}}`
	claudeRewrite = before + `"updatedInput":$VALUE,"additionalContext":$TEXT}}`
	claudeReplace = `{"hookSpecificOutput":{"hookEventName":"PostToolUse","updatedToolOutput":$VALUE}}`
)

// Pi loads the extension in pi/, as does agent-hub for the agents that it starts.
var Pi = &Agent{
	Name: "pi", Program: "pi",
	Dir:  "$PI_CODING_AGENT_DIR|~/.pi/agent",
	User: Files{Extension: "extensions/bulkhead", Entry: "extensions/bulkhead/index.ts", Settings: []string{"settings.json"}},
	Project: Files{
		Extension: ".pi/extensions/bulkhead", Entry: ".pi/extensions/bulkhead/index.ts", Settings: []string{".pi/settings.json"},
		Own: []string{".pi/harnesses/bulkhead", ".pi/harnesses/damage-control-continue/index.ts", ".pi/harnesses/damage-control/index.ts"},
	},
	GlobField:     "glob",
	Source:        "damage-control-continue/index.ts",
	Transcripts:   []string{"$PI_CODING_AGENT_SESSION_DIR|sessions"},
	Next:          "restart pi, or enter /reload.",
	NextInProject: "pi loads it only once you have trusted this project.",
}

// ClaudeCode is Anthropic's Claude Code.
var ClaudeCode = &Agent{
	Name: "claude-code", Program: "claude",
	Dir:     "$CLAUDE_CONFIG_DIR|~/.claude",
	User:    Files{Hooks: []string{"settings.json"}, Settings: []string{"settings.local.json"}},
	Project: Files{Hooks: []string{".claude/settings.json", ".claude/settings.local.json"}},
	Managed: []string{
		"/etc/claude-code/managed-settings.json", "/etc/claude-code/managed-settings.d/*.json",
		"/Library/Application Support/ClaudeCode/managed-settings.json", "/Library/Application Support/ClaudeCode/managed-settings.d/*.json",
		"remote-settings.json",
	},
	OffVariables: []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"},
	Transcripts:  []string{"projects"},
	Shell:        []string{"CLAUDE_CODE_SHELL", "SHELL"},
	GlobField:    "glob",
	Hook: &Hook{
		Before: "PreToolUse", After: "PostToolUse", ShellTool: "Bash", Output: "tool_response",
		Answers:       Answers{Deny: claudeDeny, Ask: claudeAsk, Rewrite: claudeRewrite, Replace: claudeReplace},
		StartVariable: "CLAUDE_PROJECT_DIR", CanAsk: unlessPrinting,
		Preamble: Preamble{Event: "SessionStart", Variable: "CLAUDE_ENV_FILE", Output: "tasks/*.output"},
		Registry: Registry{
			TimeoutUnit: time.Second, FailClosed: Setting{"onFailure", "block"},
			Off:         []Setting{{"disableAllHooks", true}},
			ManagedOnly: []Setting{{"allowManagedHooksOnly", true}, {"strictPluginOnlyCustomization", true}, {"strictPluginOnlyCustomization", "hooks"}},
		},
	},
	Next: "restart Claude Code.",
}

// Codex is OpenAI's Codex CLI. It takes an ask, or a key that it does not know, for a broken hook.
var Codex = &Agent{
	Name: "codex", Program: "codex",
	Dir:         "$CODEX_HOME|~/.codex",
	User:        Files{Hooks: []string{"hooks.json"}, Settings: []string{"config.toml"}},
	Project:     Files{Hooks: []string{".codex/hooks.json"}, Settings: []string{".codex/config.toml"}},
	Managed:     []string{"/etc/codex/requirements.toml", "/etc/codex/config.toml"},
	Transcripts: []string{"sessions", "archived_sessions"},
	Shell:       []string{loginShell},
	Hook: &Hook{
		Before: "PreToolUse", After: "PostToolUse", ShellTool: "Bash", Output: "tool_response", StartsHere: true,
		Answers: Answers{
			Deny:    claudeDeny,
			Rewrite: before + `"permissionDecision":"allow","updatedInput":$VALUE,"additionalContext":$TEXT}}`, // this allow approves nothing
			Replace: `{"decision":"block","reason":$TEXT}`,
		},
		Registry: Registry{
			TimeoutUnit: time.Second, FailClosed: Setting{"onFailure", "block"}, RejectsBOM: true, Reviewed: true,
			Off: []Setting{{"features.hooks", false}}, ManagedOnly: []Setting{{"allow_managed_hooks_only", true}},
		},
	},
	Next:          "start Codex, enter /hooks, and trust both hooks. Until then Codex skips them, with no warning.",
	NextInProject: "Codex reads this file only in a project that it trusts.",
}

var gemini = &Agent{
	Name: "gemini", Program: "gemini",
	Dir:     "$GEMINI_CLI_HOME/.gemini|~/.gemini",
	User:    Files{Hooks: []string{"settings.json"}, Settings: []string{"trustedFolders.json"}},
	Project: Files{Hooks: []string{".gemini/settings.json"}},
	Managed: []string{"$GEMINI_CLI_SYSTEM_SETTINGS_PATH|/etc/gemini-cli/settings.json", "/Library/Application Support/GeminiCli/settings.json"},
	Hook: &Hook{
		Before: "BeforeTool", After: "AfterTool", ShellTool: "run_shell_command", Output: "tool_response.llmContent", CanAsk: unlessHeadless,
		Answers: Answers{
			Deny:    `{"decision":"deny","reason":$TEXT}`,
			Ask:     `{"decision":"ask","systemMessage":$TEXT}`,
			Rewrite: `{"hookSpecificOutput":{"hookEventName":"BeforeTool","tool_input":$VALUE}}`,
			Replace: `{"decision":"deny","reason":$TEXT}`,
		},
		Registry: Registry{
			Comments: true, RejectsBOM: true, TimeoutUnit: time.Millisecond,
			Off: []Setting{{"hooksConfig.enabled", false}}, OffList: "hooksConfig.disabled", FolderTrust: "trustedFolders.json",
		},
	},
	Next: "restart Gemini CLI. It runs hooks only in folders that it trusts.",
}

// Copilot is GitHub Copilot's CLI, and its agent in VS Code. They read the same
// files, and with these names for the events they send the same fields.
var Copilot = &Agent{
	Name: "copilot", Program: "copilot",
	Dir:         "$COPILOT_HOME|~/.copilot",
	User:        Files{Hooks: []string{"hooks/bulkhead.json"}, Settings: []string{"settings.json", "config.json"}},
	Project:     Files{Hooks: []string{".github/hooks/bulkhead.json"}, Settings: []string{".github/copilot/settings.json", ".github/copilot/settings.local.json"}},
	Transcripts: []string{"session-state"},
	Shell:       []string{"COPILOT_CLI", "SHELL"}, // the CLI, which sets the first to 1, always takes bash
	GlobField:   "glob",
	Hook: &Hook{
		Before: "PreToolUse", After: "PostToolUse", ShellTool: "Bash", Output: "tool_result.text_result_for_llm",
		Answers: Answers{
			// VS Code shows the reason to the user, and only the context to the model. The
			// outer keys are for an entry under preToolUse, where the CLI ignores the inner ones.
			Deny:    before + `"permissionDecision":"deny","permissionDecisionReason":$TEXT,"additionalContext":$TEXT},"permissionDecision":"deny","permissionDecisionReason":$TEXT}`,
			Ask:     before + `"permissionDecision":"ask","permissionDecisionReason":$TEXT},"permissionDecision":"ask","permissionDecisionReason":$TEXT}`,
			Rewrite: claudeRewrite,
			Replace: `{"modifiedResult":{"resultType":"success","textResultForLlm":$VALUE}}`,
		},
		StartVariable: "COPILOT_PROJECT_DIR", CanAsk: unlessHeadless, OwnField: "timestamp",
		Registry: Registry{Layout: Versioned, RejectsBOM: true, TimeoutUnit: time.Second, Off: []Setting{{"disableAllHooks", true}}},
	},
	Next:          "restart Copilot CLI, and VS Code.",
	NextInProject: "Copilot reads this file only in a folder that it trusts.",
}

// cursor does not enforce an ask. Its own failClosed takes silence for a failure,
// and so would need every harmless call approved.
var cursor = &Agent{
	Name: "cursor", Program: "cursor-agent",
	Dir:     "~/.cursor",
	User:    Files{Hooks: []string{"hooks.json"}},
	Project: Files{Hooks: []string{".cursor/hooks.json"}},
	Shell:   []string{"SHELL"},
	Hook: &Hook{
		Before: "preToolUse", After: "postToolUse", ShellTool: "Shell", Output: "tool_output",
		Answers: Answers{
			Deny:    `{"permission":"deny","user_message":$TEXT,"agent_message":$TEXT}`,
			Replace: `{"updated_mcp_tool_output":$VALUE}`,
		},
		OutputIsJSON: true, OwnField: "conversation_id",
		Registry: Registry{Layout: Versioned, Comments: true, TimeoutUnit: time.Second},
	},
	Next:          "restart Cursor.",
	NextInProject: "Cursor reads this file only in a workspace that it trusts.",
}

// openCode is both version 1 and version 2, which load the same plugin.
var openCode = &Agent{
	Name: "opencode", Program: "opencode",
	Dir:          "$OPENCODE_CONFIG_DIR|$XDG_CONFIG_HOME/opencode|~/.config/opencode",
	User:         Files{Extension: "bulkhead", Entry: "plugins/bulkhead.ts", Settings: []string{"opencode.json", "opencode.jsonc"}},
	Project:      Files{Extension: ".opencode/bulkhead", Entry: ".opencode/plugins/bulkhead.ts", Settings: []string{"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"}},
	Source:       "opencode.ts",
	GlobField:    "include",
	OffVariables: []string{"OPENCODE_PURE"},
	Shell:        []string{"SHELL"},
	Next:         "restart OpenCode, and its background service if it has one.",
}

// Qwen is Qwen Code. It ignores a rewritten input.
var Qwen = &Agent{
	Name: "qwen", Program: "qwen",
	Dir:          "$QWEN_HOME|~/.qwen",
	User:         Files{Hooks: []string{"settings.json"}},
	Project:      Files{Hooks: []string{".qwen/settings.json"}},
	Managed:      []string{"$QWEN_CODE_SYSTEM_SETTINGS_PATH|/etc/qwen-code/settings.json", "/Library/Application Support/QwenCode/settings.json"},
	OffVariables: []string{"QWEN_CODE_SIMPLE", "QWEN_CODE_SAFE_MODE"},
	Transcripts:  []string{"$QWEN_RUNTIME_DIR/projects|projects"},
	Hook: &Hook{
		Before: "PreToolUse", After: "PostToolUse", ShellTool: "run_shell_command", Output: "tool_response.llmContent",
		Answers:       Answers{Deny: claudeDeny, Ask: claudeAsk, Replace: `{"continue":false,"stopReason":$TEXT}`}, // the turn goes on
		StartVariable: "QWEN_PROJECT_DIR", CanAsk: unlessHeadless,
		Registry: Registry{Comments: true, TimeoutUnit: time.Second, Off: []Setting{{"disableAllHooks", true}}},
	},
	Next:          "restart Qwen Code.",
	NextInProject: "Qwen Code reads this file only in a folder that it trusts.",
}

// kimi runs a call that a hook asks about.
var kimi = &Agent{
	Name: "kimi", Program: "kimi",
	Dir:  "$KIMI_CODE_HOME|~/.kimi-code",
	User: Files{Hooks: []string{"config.toml"}},
	Hook: &Hook{
		Before: "PreToolUse", After: "PostToolUse", ShellTool: "Bash", Output: "tool_output", OutputLimit: 2000,
		Answers:  Answers{Deny: claudeDeny, Rewrite: before + `"updatedInput":$VALUE}}`, Replace: claudeReplace},
		Registry: Registry{Layout: Tables, TimeoutUnit: time.Second},
	},
	Next: "restart Kimi Code.",
}

// Droid is Factory Droid. It runs a call that a hook asks about, and can end its
// run at one that a hook rewrites.
var Droid = &Agent{
	Name: "droid", Program: "droid",
	Dir:         "$FACTORY_HOME_OVERRIDE/.factory|~/.factory",
	User:        Files{Hooks: []string{"hooks.json"}, Settings: []string{"settings.json", "settings.local.json"}},
	Project:     Files{Hooks: []string{".factory/hooks.json"}, Settings: []string{".factory/settings.json", ".factory/settings.local.json"}},
	Managed:     []string{"/etc/factory/settings.json", "/Library/Application Support/Factory/settings.json", "org-managed-settings.json"},
	Transcripts: []string{"sessions"},
	Hook: &Hook{
		Before: "PreToolUse", ShellTool: "Execute", Answers: Answers{Deny: claudeDeny}, StartVariable: "FACTORY_PROJECT_DIR",
		Registry: Registry{
			Layout: GroupedTop, Comments: true, RejectsBOM: true, TimeoutUnit: time.Second, Hides: []string{"hooks/hooks.json", "settings.json"},
			Off: []Setting{{"hooksDisabled", true}, {"hooks.hooksDisabled", true}}, ManagedOnly: []Setting{{"allowManagedHooksOnly", true}},
		},
	},
	Next: "restart Droid.",
}
