# groupfaq reads config.yaml from the current folder, or the file given with --config.
# The values shown are the defaults or examples; remove the "#" before a key to set it.
# A variable wins over this file: telegram.token is GROUPFAQ_TELEGRAM__TOKEN, with two underscores.

# Holds the database and its daily backups. Default: your user's data folder, which `groupfaq doctor` prints.
# data_dir: data

# For groups where no admin has used /mode. "auto" answers repeats, and gives hints. "sure" gives no hints.
# "asked" answers only /faq and mentions. "listen" gives no answers, and shows admins what it would have said.
# mode: auto

# When "today" ends, and what a file's times without a zone mean. Default: this machine's.
# timezone: Asia/Shanghai

# A message with one of these is never kept, and an entry with one is never volunteered.
# blocked_words: [casino, 代开发票]

# debug, info or warning. No level logs chat text or tokens.
# log_level: info

window:
  # How many turns after a question may hold its answer. The ranker is trained for 10.
  # size: 10
  # After this much silence, a question with a sure answer is published early.
  # settle_seconds: 600

hints:
  # How long members have to help before the bot offers a likely entry.
  # after_seconds: 120

# A platform is on when its token or address is set. `admins` lists member ids that count as admins
# in every group, besides the platform's own.

telegram:
  # token: "123456:from-BotFather"
  # Without a list, the bot serves the first 20 groups that add it.
  # groups: [-1001234567890]
  # admins: []
  # proxy: socks5://127.0.0.1:1080
  # The token is appended to this.
  # base_url: https://api.telegram.org/bot

wechat:
  # A Wechaty puppet service.
  # endpoint: 127.0.0.1:8788
  # token: from-the-puppet-service
  # On by default, except on loopback.
  # tls: true
  # ca_file: puppet-ca.pem
  # The name in the certificate, where it is not the endpoint's host.
  # server_name: puppet_example
  # Only listed groups are read. `groupfaq doctor` prints the ids.
  # groups: ["12345678901@chatroom"]
  # admins: [wxid_example]

onebot:
  # The WebSocket server of a OneBot v11 program, for QQ.
  # url: ws://127.0.0.1:3001
  # In place of url: the address to listen on for its reverse WebSocket. It needs the token.
  # listen: 127.0.0.1:8080
  # token: its-access-token
  # Only listed groups are read.
  # groups: [123456789]
  # admins: []

web:
  # host: 127.0.0.1
  # port: 8321
  # Where members reach the page, through your TLS proxy. /faq posts a link only if this is set.
  # public_url: https://faq.example.org

llm:
  # An optional second opinion on doubtful cases, from an OpenAI-compatible endpoint. See docs/llm.md.
  # base_url: http://127.0.0.1:11434/v1
  # model: its-name
  # api_key: if-it-needs-one
  # daily_limit: 200
  # timeout_seconds: 10

models:
  # Folders to read the two base models from, in place of a download.
  # encoder: models/paraphrase-multilingual-MiniLM-L12-v2
  # verifier: models/mmarco-mMiniLMv2-L12-H384-v1
  # A folder written by `groupfaq train`, in place of the shipped weights.
  # weights: my-weights
  # The paper's methods, for comparison: see docs/evaluation.md.
  # recognizer: default
  # ranker: default
  # ltp: LTP/small
