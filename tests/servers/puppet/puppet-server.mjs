// Wechaty's own gRPC server on loopback, before its mock puppet. Each line of input is a JSON order from a test,
// and each line of output is something that the bot did.
import { readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { FileBox } from 'file-box'
import { PuppetMock } from 'wechaty-puppet-mock'
import { PuppetServer } from 'wechaty-puppet-service'

const { port, token, me, loggedIn, certificate, key, plaintext } = JSON.parse(process.argv[2])
const known = { messages: {}, contacts: {}, rooms: {}, aliases: {} }
const tell = (what) => console.log(JSON.stringify(what))
let sends = 0

class ScriptedPuppet extends PuppetMock {
  async onStart () {
    await super.onStart()
    if (loggedIn) this.login(me)
    tell({ started: true })
  }

  async onStop () { tell({ stopped: true }) }
  async messagePayload (id) { return known.messages[id] }
  async contactPayload (id) { return { id, name: known.contacts[id] ?? '', alias: 'a private remark', phone: [] } }
  async roomList () { return Object.keys(known.rooms) }
  async roomPayload (id) { return { id, memberIdList: [], ...known.rooms[id] } }
  async roomMemberPayload (room, id) { return { id, roomAlias: known.aliases[id] ?? '', name: '', avatar: '' } }
  async messageRecall (id) { tell({ recalled: id }); return true }
  async messageImage (id) { return FileBox.fromBuffer(Buffer.from(known.messages[id].picture), 'a.jpg') }

  async messageForward (chat, id) {
    tell({ forwarded: known.messages[id].id, chat })
    return `forwarded-${id}`
  }

  async messageSendFile (chat, file) {
    tell({ file: (await file.toBuffer()).toString(), chat })
    return 'file'
  }

  async messageSendText (chat, text, mentions) {
    const id = `sent-${port}-${Date.now()}-${++sends}`
    tell({ sent: { chat, id, text, mentions } })
    return known.withoutIds ? undefined : id
  }
}

const puppet = new ScriptedPuppet()
const tls = certificate
  ? { serverCert: readFileSync(certificate, 'utf8'), serverKey: readFileSync(key, 'utf8') }
  : { disable: plaintext }
await new PuppetServer({ endpoint: `127.0.0.1:${port}`, puppet, token, tls }).start()
tell({ listening: true })

for await (const line of createInterface({ input: process.stdin })) {
  const order = JSON.parse(line)
  for (const [kind, more] of Object.entries(order.know ?? {})) known[kind] = { ...known[kind], ...more }
  if (order.login) puppet.login(me)
  if (order.emit) puppet.emit(order.emit, order.payload)
}
process.exit(0)
