//! The kinds of finding. `docs/doctor.md` takes its table from here.

macro_rules! codes {
    ($($family:literal { $($variant:ident $name:literal $meaning:literal,)* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize)]
        pub enum Code {
            $($(#[doc = $meaning] #[serde(rename = $name)] $variant,)*)*
        }

        impl Code {
            /// Each family with its codes and what they mean.
            pub const FAMILIES: &[(&str, &[(Self, &str)])] =
                &[$(($family, &[$((Self::$variant, $meaning)),*])),*];

            pub fn name(self) -> &'static str {
                match self {
                    $($(Self::$variant => $name,)*)*
                }
            }
        }
    };
}

codes! {
    "Never loaded" {
        InvalidFile "invalid-file" "The file cannot be parsed, or has a comment or trailing comma that its agent rejects.",
        DuplicateKey "duplicate-key" "A key stands twice in one object, and the second replaces the first.",
        InvalidEntry "invalid-entry" "A handler has no `type`, or a field has the wrong type. The finding names the hooks that are dropped with it.",
        EventOutsideHooks "event-outside-hooks" "An event stands at the top of the file and not under `hooks`.",
        HandlerOutsideGroup "handler-outside-group" "A handler stands directly in the event's list, where a group belongs.",
        FileNeverRead "file-never-read" "Hooks are in a file that no agent loads.",
        UnknownEvent "unknown-event" "The event is misspelt, or is another agent's.",
        HooksSwitchedOff "hooks-switched-off" "A setting such as `disableAllHooks` turns the hooks off.",
        NotTrusted "not-trusted" "The agent, or hookwright, skips the entry until it is trusted.",
        IgnoredKey "ignored-key" "A key has no effect where it stands, such as `disabled: true`.",
    }
    "Never matched" {
        MatcherCase "matcher-case" "The matcher has a name in the wrong letter case.",
        MatcherPermissionSyntax "matcher-permission-syntax" "The matcher is a permission rule such as `Bash(git *)`.",
        MatcherMcpServer "matcher-mcp-server" "The matcher names an MCP server and no tool.",
        MatcherInvalid "matcher-invalid" "The matcher is not a valid regular expression.",
        NeverMatches "never-matches" "The matcher or `if` fits nothing that the event can carry.",
    }
    "Cannot start" {
        MissingScript "missing-script" "The script is not where the command says.",
        MissingProgram "missing-program" "A program or interpreter is not installed.",
        NotExecutable "not-executable" "The script is started directly and has no run bit.",
        CarriageReturns "crlf" "The script has Windows line endings.",
        RelativePath "relative-path" "The path holds only while the agent stays in the project root.",
        UnquotedPath "unquoted-path" "The shell splits the path where a folder's name has a space.",
        WrongPathVariable "wrong-path-variable" "The path uses a variable that is not set here, or is quoted so that it is not expanded.",
        ShellSyntax "shell-syntax" "The shell cannot parse the code, or it needs bash and gets `sh`.",
    }
    "Sees nothing" {
        InputNotOnStdin "input-not-from-stdin" "The hook looks for the event in a variable or argument that nobody sets.",
        WrongInputField "wrong-input-field" "The hook reads a field that the event does not have.",
        WrongToolName "wrong-tool-name" "The script compares `tool_name` with a name that this agent does not send.",
        StdinReadTwice "stdin-read-twice" "Standard input is already used up when the hook reads it.",
    }
    "Verdict lost" {
        ExitDoesNotBlock "exit-does-not-block" "A guard refuses with exit 1, or with another code that does not block.",
        ExitSwallowed "exit-swallowed" "The guard's exit 2 is lost in a pipe, a subshell or `|| true`.",
        Crash "crash" "The hook fails on an event that it should handle.",
        ReasonLost "reason-lost" "The hook blocks, and its reason goes where the model does not get it.",
        MisplacedField "misplaced-field" "A field of the answer stands at the wrong level, or the answer goes to stderr.",
        InvalidAnswer "invalid-answer" "A `null`, a wrong value or broken JSON voids the whole answer.",
        MissingEventName "missing-event-name" "`hookSpecificOutput` lacks the right `hookEventName`.",
        TextBeforeJson "text-before-json" "Other output stands beside the JSON, so none of it is read.",
        PartialUpdatedInput "partial-updated-input" "`updatedInput` leaves out fields that the tool requires.",
        DetachedGuard "detached-guard" "A guard runs in the background, where nothing waits for its verdict.",
        GuardTooLate "guard-too-late" "A guard runs after the deed, or on an event that cannot be blocked.",
        UnsupportedAnswer "unsupported-answer" "This agent does not act on the answer for this event.",
    }
    "Harmful" {
        BlanketAllow "blanket-allow" "The hook approves every call that it has no rule against.",
        StopLoop "stop-loop" "A Stop hook can send the agent back without end.",
        TimeoutUnit "timeout-unit" "The time-out is in seconds where milliseconds count, or the reverse.",
        RegisteredTwice "registered-twice" "One script runs twice for one event.",
        SlowHook "slow-hook" "The hook delays every call, or passes its time-out. Found by `--live`.",
    }
    "hookwright itself" {
        RuleFile "rule-file" "A rule file does not load.",
        SwitchedOff "switched-off" "hookwright, or one of its rules, is switched off.",
        Fallback "fallback" "An agent cannot do what a rule asks, so the rule does the nearest safe thing.",
        NotInstalled "not-installed" "hookwright is not registered with an agent that is in use, or not for an event that has rules.",
        OtherProgram "other-program" "The registered hookwright is missing, or is not this one.",
        WrongAgent "wrong-agent" "hookwright is registered with another agent's name after `--agent`.",
        StateFolder "state-folder" "hookwright cannot write its journal or remember sessions.",
        ProbeLeft "probe-left" "A probe was killed, and its recording hook is still registered.",
        CouldNotVerify "could-not-verify" "Part of a hook could not be read or run.",
    }
}
