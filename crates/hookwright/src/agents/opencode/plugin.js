// Written by `hookwright install opencode`. It hands each event to hookwright and applies the answer.
import { spawnSync } from "node:child_process"

const COMMAND = "hookwright hook --agent opencode"
const TIMEOUT_MS = 1_860_000

/** @typedef {{deny?: string, args?: object, output?: string, context?: string, warning?: string}} Answer */

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Hookwright = async ({ client, directory }) => {
  // Installed for both the user and the project, it still runs once.
  if (Symbol.for(COMMAND) in client) return {}
  Reflect.set(client, Symbol.for(COMMAND), true)

  /** @type {Map<string, {parent?: string, said?: string}>} */
  const sessions = new Map()
  /** @type {Set<string>} The calls that were let through and have no result yet. */
  const running = new Set()

  /** @type {(message: string) => void} */
  const warn = (message) => {
    if (process.argv.includes("run")) console.error(message)
    else client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {})
  }

  /** Never throws, because OpenCode takes an exception for a denial.
   * @type {(name: string, id: string, input: object, output?: object) => Answer} */
  const judge = (name, id, input, output) => {
    try {
      const { parent, said } = sessions.get(id) ?? {}
      const facts = { hook_event_name: name, cwd: directory, parent_id: parent, last_assistant_message: said }
      const run = spawnSync("/bin/sh", ["-c", COMMAND], {
        input: JSON.stringify({ ...facts, input, output }),
        encoding: "utf8",
        timeout: TIMEOUT_MS,
        maxBuffer: Infinity,
      })
      if (run.status !== 0) throw run.error ?? new Error(`it ended with ${run.signal ?? run.status}`)
      /** @type {Answer} */
      const answer = JSON.parse(run.stdout || "{}")
      if (answer.warning) warn(answer.warning)
      return answer
    } catch (error) {
      warn(`hookwright did not check this event: ${error}`)
      return {}
    }
  }

  return {
    "chat.message": async (input, output) => {
      const { deny, context } = judge("chat.message", input.sessionID, input, output)
      if (deny) {
        warn(deny)
        throw new Error(deny)
      }
      const { id, sessionID } = output.message
      const part = { id: `${output.parts.at(-1)?.id}h`, sessionID, messageID: id, synthetic: true }
      if (context) output.parts.push({ ...part, type: "text", text: context })
    },
    "tool.execute.before": async (input, output) => {
      const { deny, args } = judge("tool.execute.before", input.sessionID, input, output)
      if (deny) throw new Error(deny)
      Object.assign(output.args, args)
      running.add(input.callID)
    },
    "tool.execute.after": async (input, output) => {
      running.delete(input.callID)
      const answer = judge("tool.execute.after", input.sessionID, input, output)
      if (answer.output) output.output = answer.output
      if (answer.output && output.metadata?.output) output.metadata.output = answer.output
      if (answer.context) output.output += `\n\n${answer.context}`
    },
    "experimental.text.complete": async ({ sessionID }, { text }) => {
      sessions.set(sessionID, { ...sessions.get(sessionID), said: text })
    },
    "experimental.session.compacting": async (input) => {
      judge("experimental.session.compacting", input.sessionID, input)
    },
    event: async ({ event }) => {
      /** @type {{type: string, properties: Record<string, any>}} */
      const { type, properties } = event
      const { sessionID: id, info, part } = properties
      if (type === "session.created") sessions.set(id, { parent: info.parentID })
      const failed = type === "message.part.updated" && part.state?.error && running.delete(part.callID)
      if (!failed && !["session.created", "session.idle", "session.compacted", "permission.asked"].includes(type)) return
      const { deny } = judge(type, id, { event })
      if (deny) await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text: deny, synthetic: true }] } })
    },
    dispose: async () => {
      for (const [sessionID, { parent }] of sessions) if (!parent) judge("dispose", sessionID, { sessionID })
    },
  }
}
