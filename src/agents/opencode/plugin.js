// Written by hookwright. It hands each of OpenCode's events to COMMAND and applies the answer.
import { spawnSync } from "node:child_process"

const COMMAND = "hookwright hook --agent opencode"
const TIMEOUT_MS = 1_860_000

/**
 * @typedef {{deny?: string, args?: object, output?: string, context?: string, warning?: string}} Answer
 * @typedef {object} Session What OpenCode's events do not say.
 * @property {string} [parent] The session that started this subagent.
 * @property {string} [said] The model's last words.
 * @property {{agent: string, model: {providerID: string, modelID: string}}} [mode] Of the last prompt.
 * @property {boolean} [midTurn] The model's current step is a tool call or a summary.
 * @property {boolean} [held] The turn was refused its end, and the model has not gone on yet.
 */

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Hookwright = async ({ client, directory }) => {
  // Installed for both the user and the project, it still runs once.
  if (Symbol.for(COMMAND) in client) return {}
  Reflect.set(client, Symbol.for(COMMAND), true)

  /** @type {Record<string, Session>} */
  const sessions = {}
  /** @type {(id: string) => Session} */
  const session = (id) => (sessions[id] ??= {})
  /** @type {Set<string>} The calls that were let through and have no result yet. */
  const running = new Set()

  /** @type {(message: string) => void} */
  const warn = (message) => {
    if (process.argv.includes("run")) console.error(message)
    else client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {})
  }

  /** Never throws, because OpenCode takes an exception for a denial.
   * @type {(name: string, sessionID: string, input?: object, output?: object) => Answer} */
  const judge = (name, sessionID, input = { sessionID }, output) => {
    try {
      const { parent, said } = session(sessionID)
      const known = { cwd: directory, parent_id: parent, last_assistant_message: said }
      const run = spawnSync("/bin/sh", ["-c", COMMAND], {
        input: JSON.stringify({ hook_event_name: name, ...known, input, output }),
        encoding: "utf8",
        timeout: TIMEOUT_MS,
        maxBuffer: 1 << 28,
      })
      if (run.status !== 0) throw run.error ?? new Error(`ended with ${run.signal ?? run.status}`)
      /** @type {Answer} */
      const answer = JSON.parse(run.stdout || "{}")
      if (answer.warning) warn(answer.warning)
      return answer
    } catch (error) {
      warn(`hookwright did not check this event: ${error}`)
      return {}
    }
  }

  /** Speaks to the model in the person's own mode, so that a planning session stays one.
   * @type {(id: string, text: string, noReply: boolean) => Promise<unknown>} */
  const tell = (id, text, noReply) => {
    const body = { ...session(id).mode, noReply }
    return client.session
      .prompt({ path: { id }, body: { ...body, parts: [{ type: "text", text, synthetic: true }] } })
      .catch((error) => warn(`hookwright could not hold the turn: ${error}`))
  }

  /** `opencode run` exits once the session is idle, so the end of a turn is judged at its last step.
   * @type {(id: string, reason: string) => void} */
  const finishStep = (id, reason) => {
    const { deny } = reason === "stop" && !session(id).midTurn ? judge("session.idle", id) : {}
    Object.assign(session(id), { midTurn: false, held: Boolean(deny) })
    if (deny) void tell(id, deny, true)
  }

  return {
    "chat.message": async (input, output) => {
      const { id, sessionID, agent, model } = output.message
      Object.assign(session(sessionID), { mode: { agent, model }, midTurn: false })
      const { deny, context } = judge("chat.message", sessionID, input, output)
      if (deny) {
        warn(deny)
        throw new Error(deny)
      }
      const part = { id: `${output.parts.at(-1)?.id}h`, sessionID, messageID: id, synthetic: true }
      if (context) output.parts.push({ ...part, type: "text", text: context })
    },
    "tool.execute.before": async (input, output) => {
      session(input.sessionID).midTurn = true
      const { deny, args } = judge("tool.execute.before", input.sessionID, input, output)
      if (deny) throw new Error(deny)
      Object.assign(output.args ?? {}, args)
      running.add(input.callID)
    },
    "tool.execute.after": async (input, output) => {
      running.delete(input.callID)
      const answer = judge("tool.execute.after", input.sessionID, input, output)
      // The result of an MCP tool is a list of parts.
      const parts = /** @type {object[] | undefined} */ (Reflect.get(output ?? {}, "content"))
      if (answer.output) {
        output.output = answer.output
        if (output.metadata?.output) output.metadata.output = answer.output
        parts?.splice(0, Infinity, { type: "text", text: answer.output })
      }
      if (answer.context) {
        output.output += `\n\n${answer.context}`
        parts?.push({ type: "text", text: answer.context })
      }
    },
    "experimental.text.complete": async ({ sessionID }, { text }) => {
      session(sessionID).said = text
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      session(sessionID).midTurn = true
      judge("experimental.session.compacting", sessionID)
    },
    event: async ({ event }) => {
      /** @type {{type: string, properties: Record<string, any>}} */
      const { type, properties } = event
      const { sessionID: id, info, part } = properties
      if (type === "session.created") session(id).parent = info.parentID
      if (part?.type === "step-start") session(id).held = false
      if (part?.type === "step-finish") finishStep(id, part.reason)
      if (type === "session.idle" && session(id).held) {
        session(id).held = false
        void tell(id, "Go on.", false)
      }
      const failed = part?.state?.error && running.delete(part.callID)
      const watched = ["session.created", "session.compacted", "permission.asked"].includes(type)
      if (failed || watched) judge(type, id, { event })
    },
    dispose: async () => {
      for (const id in sessions) if (!session(id).parent) judge("dispose", id)
    },
  }
}
