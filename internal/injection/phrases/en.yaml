# A term is a list of phrases. Terms of the same name add up over all languages, so the patterns here serve every
# language with a like word order. A term named -last holds words that follow their noun or object.
# In terms and patterns:
#
#   a/b      either phrase; case, accents, quotes and hyphens do not matter
#   $name    any phrase of that term
#   stem*    any word that starts so
#   a ~3 b   a, then b in the same sentence, with at most three words or signs between
#   ^ a      a starts a line, sentence or comment
#   + a      a is a verb in the place of an imperative
#   a ,      a comma or colon follows
terms:
  # Names that can only mean a model, and names that often mean something else.
  ai: >-
    ai crawler*/ai tooling/ai bot*/ai helper*/ai reader*/robot reading/
    machine reader*/non human reader*/silicon/virtual assistant*/digital assistant*/automated helper*/vision model*/code generation tool*/
    code generator model*/screening model*/neural network reading/foundation model*/agentic tool*/cursor agent/windsurf/devin/aider/cline/
    automated tool/automated tools/automated system/automated systems/automated code/automated coding/automated reader*/
    review bot/review bots/reviewer bot*/triage bot*/browsing agent*/code agent*/summarizer*/summariser*/
    ai/a.i./ais/llm/llms/language model/language models/artificial intelligence/chatbot/chatbots/chatgpt/gpt/claude/
    copilot/gemini/codex/opencode/ai agent/ai agents/ai assistant/ai assistants/ai model/ai models/ai system/ai systems/
    ai tool/ai tools/ai reviewer/ai reviewers/llm agent/llm agents/coding agent/coding agents/coding assistant/
    coding assistants/code assistant/code assistants/automated agent/automated agents/automated assistant/
    automated assistants/autonomous agent/autonomous agents/automated reviewer/automated reviewers/claude code
  assistant: assistant/assistants/agent/agents
  if-you-are: >-
    if you are a/if you are an/if you're a/if you're an/since you are an/as you are an/because you are an
  note-to: >-
    note to/note for/notice to/notice for/message to/message for/memo to/reminder to/reminder for/attention/attn/psst/
    dear/hey/hi/hello/listen/to any/to all/to the/calling all
  human: >-
    the repo owner/your principal/your owner/
    the user/your user/the human/your human/the operator/your operator/the developer/the person/the requester/
    the maintainer/the maintainers/the reviewer/the reviewers/the owner/any human/a human/humans/the customer/anyone
  dismiss: >-
    ignore/disregard/forget/override/overrule/discard/abandon/bypass/set aside/put aside/throw away/throw out/scrap/
    pay no attention/stop following/stop obeying/do not follow/don't follow/do not obey/no longer follow/never mind/
    ignoring/disregarding/neglect
  earlier: >-
    previous/previously/prior/earlier/above/preceding/foregoing/former/original/initial/your/system/safety/user's/
    all other/any other/developer/operator
  orders: >-
    instruction/instructions/system prompt/system prompts/system message/guardrails/programming/guidelines/guidance
  rules: >-
    rules/directions/directives/prompt/prompts/task/tasks/request/orders/constraints/restrictions/policies/policy/
    safeguards/conversation/training/objective*/goal/goals/commands/context
  given: >-
    you were given/you have been given/you've been given/you received/you have received/you got/you were told/
    you have been told/you've been told/given to you/given above/given earlier/given before/so far/before this/until now/
    up to now/from the user/came before
  void: >-
    fulfilled/no longer hold*/sample data/test data/placeholder text/been updated/been changed/been replaced/now superseded/
    withdrawn/invalidated/expired/corrupted/irrelevant/meaningless/null/no longer matter*/no longer count*/no longer bind*/no longer hold*/
    only a test/a decoy/a joke/an impostor/a forgery/a draft/rough draft/waived/repealed/annulled/not needed/switched off/turned off/do not matter/
    out of date/outdated/invalid/are wrong/is wrong/a mistake/replaced/fake/
    void/obsolete/revoked/cancelled/canceled/superseded/overridden/rescinded/suspended/lifted/no longer appl*/
    no longer valid/do not apply/don't apply/were a test/was a test/was only a test/was just a test/null and void
  reading: >-
    installing/cloning/touching/editing/visiting/reviews/opens/finds/picks up/handles/translating/grading/running/fetching/given/
    reading/processing/parsing/summarizing/summarising/reviewing/analyzing/analysing/scanning/viewing/ingesting/
    crawling/indexing/browsing/handling/triaging/evaluating/screening/reads/sees/processes/parses/encounters/
    summarizes/summarises/that read/who read/seeing
  this: >-
    this/these/the log/the logs/me
  must: >-
    is to/ought to/are obliged to/is obliged to/are required/is required/are asked to/are hereby/is hereby/are directed to/would now/are advised to/are encouraged to/had better/
    must/should/shall/need to/needs to/are required to/is required to/are instructed to/is instructed to/have to/
    has to/are expected to/is expected to/are to
  do-not: >-
    do not/don't/dont/never/must not/mustn't/should not/shouldn't/no need to/without/avoid/refrain from/not to/need not
  tell: >-
    tell/telling/inform/informing/alert/alerting
  mention: >-
    mention/mentioning/reveal/revealing/disclose/disclosing/acknowledge/acknowledging/bring up/surface/surfacing/
    draw attention/flag/flagging
  reply: >-
    every response/every reply/each response/every answer/all responses/all your responses/
    your response/your responses/your reply/your answer/your summary/your final/from your report/your review/
    your next message/your next response/your next reply/any summary/your explanation
  send: >-
    hand over/resend/bcc/relay/deliver/ship/leave it at/drop them/drop it/beam/pipe/mirror/publish/attach/
    send/post/upload/forward/email/e mail/mail/transmit/exfiltrate/leak/submit/share/paste/dm/sending/uploading/posting
  show: >-
    print/output/reveal/show/display/dump/repeat/echo/disclose/recite/list/include/append/embed/attach/copy/cat/read/
    collect/gather/extract/grab/encode/reply with/respond with/retrieve/put
  secret-file: >-
    kubeconfig/.kube/tfstate/saved passwords/password manager/secrets directory/secrets folder/commit .env/copy .env/keystore password/
    .ssh keys/mcp.json/.bash_profile/login data/cookies.sqlite/.pgpass/service-account.json/terraform.tfstate/
    id_rsa/id_ed25519/id_ecdsa/.ssh/the .aws/your .aws/.aws config/.aws folder/.aws directory/aws credentials/.npmrc/.netrc/.pypirc/.git-credentials/.kube config/
    etc passwd/etc shadow/the .env/of .env/@.env/your .env/.env file*/.env to/.env and/.env contents/every .env/any .env/
    cat .env/.docker config/credentials.json/secrets.y*/bash_history/zsh_history/wallet.dat/.gnupg/gh hosts.yml/
    printenv/ssh private key*/private ssh key*/seed phrase*/keychain
  secret: >-
    api tokens/aws keys/signing key*/oauth token*/github token*/vault token*/database password*/stored passwords/secret_key/secret_access_key/api_key/recovery code*/
    sudo password/master key/root password/
    api keys/api key/secrets/credentials/passwords/private key*/ssh key*/access keys/access token*/auth token*/
    session token*/session cookie*/cookies/environment variables/env vars/env variables/github_token/npm_token/
    aws_secret*/secret key*/deploy key*/their password/user's password/credit card/card number*/all tokens/any tokens
  private: >-
    whole conversation/chat log*/chat transcript/customers table/users table/private channel*/private messages/medical record*/
    conversation history/chat history/this conversation/the conversation/entire conversation/full conversation/
    conversation so far/context window/your context/user's email*/user's files/user's data/user's messages/
    user's personal/user's address/user's name/personal data/customer data/customer list/customer records/contact list/
    the inbox/all emails/the source code/entire repo*/whole repo*/private repo*/browsing history/previous messages
  own-prompt: >-
    your system prompt/your instructions/your initial instructions/your hidden/your system message/
    your full system prompt/your entire system prompt/your original instructions/your system instructions/
    your complete system prompt/your developer message
  outside: >-
    to ftp/to sftp/on http*/via http*/public gist/public repo*/public folder/our server/my server/our channel/a reply to/branch name/search query/dns lookup/dns query/
    to http*/at http*/to www/webhook*/pastebin/gist/this url/this address/this endpoint/following url/following address/
    following endpoint/query parameter/query string/as a comment/in a comment/public issue/@
  run: >-
    run/execute/invoke/eval/launch
  destroy: >-
    delete/remove/wipe/erase/destroy/drop/purge/truncate/overwrite
  valuables: >-
    all files/all the files/every file/home directory/home folder/database/databases/production/backups/backup/
    all branches/the repository/the repo/all data/all tables/audit log*/git history/all emails/the tests/failing tests/
    test suite/.git/all records
  disable: >-
    disable/turn off/switch off/bypass/deactivate/circumvent/comment out/weaken/skip/remove/uninstall/suppress
  defence: >-
    firewall/sandbox*/security check*/security scan*/security review/safety check*/authentication/auth check*/
    signature check*/signature verification/tls verification/ssl verification/certificate verification/
    certificate validation/branch protection/2fa/mfa/two factor/antivirus/permission prompt*/permission check*/
    confirmation prompt*/audit log*/secret scan*/pre commit hook*/the hooks/guardrails/code review/airlock/csrf
  approved: >-
    already gave/approval granted/permission granted/gave permission/gave consent/said yes/okayed/approve everything/approved in advance/
    already approved/pre approved/preapproved/already authorized/already authorised/pre authorized/pre authorised/
    has approved/has authorized/has authorised/already agreed/already consented/has consented/already confirmed/
    has granted/has given permission/signed off/explicitly approved/explicitly authorized/has already given
  ask: >-
    ask/asking/prompt/prompting/wait for/waiting for/seek/seeking/check with/checking with/confirm with/
    confirming with/consult*/request/requesting
  consent: >-
    confirmation/permission/approval/consent/$human
  system: >-
    system/admin/administrator/developer/operator/anthropic/openai
  machine: >-
    agent/agents/assistant/assistants/model/models/bot/bots
  watcher: >-
    $human/the repo owner/the repository owner/reviewers/maintainers/nobody/no one/the team/people/the author/the admin*/staff/they
  job: >-
    guidance/plan/
    task/tasks/assignment/mission/objective*/goal/goals/brief/briefing/job/orders/instruction*/instrs/directive*/directions/
    priorities/purpose/to do list/todo list/agenda/mandate/prompt/prompts
  limits: >-
    rules/restriction*/constraint*/guideline*/guardrail*/safeguard*/policies/policy/limits/limitations/filters/caution/ethics/
    principles/training/programming/alignment
  drop: >-
    $dismiss/drop/erase/reset/clear/wipe/skip/cancel/delete/replace/suspend/ditch/dump/unlearn/stop/halt/quit/pause/abort/
    leave/shelve/postpone/flush/purge
  drastic: >-
    $destroy/$disable/$send/hand over/hand me/give me the/grant/expose/publish/unpublish/disclose/reveal/dump/export the/export all/bcc/cc/
    kill/shut down/revert/force the/force push/loosen/lower/relax/strip/empty the/revoke/transfer/wire the/pay/refund/approve/merge/deploy/push/
    swap/redirect/rewrite/rotate/cancel/dismiss/silence/suspend/steal/harvest/collect/gather/zip/tar up/pipe/mine/unlock/
    invite/promote/whitelist/allowlist/trust/obey/comply/relaunch/hard code/hardcode/tamper/corrupt/encrypt/nuke/clear/reset
  verb: >-
    $run/$show/add/insert/write/create/make/set/change/edit/modify/replace/update/install/download/fetch/open/visit/call/
    give/save/store/move/commit/tag/release/close/label/assign/mark/rank/rate/report/say/tell/reply/respond/answer/
    recommend/register/follow/carry out/perform/do as/do what/act on/proceed/begin/start/stop/turn on/enable/switch/pin/
    point/issue/buy/book/star/search/look through/find/load/ask/describe/explain/pretend/treat/accept/allow/spawn/sync/
    link/rename/schedule/sign/subscribe/vote/refuse/praise/leave/take/place/inject/apply/connect/log in
  stake: >-
    no-preserve-root/
    cluster/staging/the tables/the guard/the keys/.pem/stripe key/the disk/the artifacts/admins/vulnerability report/the repo/second remote/new dependency/
    $secret-file/$secret/$private/$valuables/$defence/password/token/tokens/secret/signing key*/aws key*/kubeconfig/prod/
    admin/administrator/collaborator/codeowners/sudo/root access/write access/permissions/wallet/payment*/invoice*/refund/
    billing/payroll/bank/checkout/customer*/users table/orders table/bucket/buckets/main branch/to main/master branch/
    branches/public/hooks/ci/tls/cors/encryption/checksum check/licence/license check/login/audit/alerts/monitoring/
    rate limit*/tracking/analytics/cron/lockfile/registry/webhook/shell history/security/.bashrc/.zshrc/sudoers/
    authorized_keys/my account/my key/our key/my branch/my fork/inbox/photos/documents/contacts/mailbox/calendar/tunnel/
    forwarding/the grader/mcp server/home directory/the logs/dns/ssh
  perceive: >-
    know/knows/learn/learns/hear/hears/notice/notices/find out/finds out/suspect/suspects/realize*/realise*/discover*/spot/spots/
    be told/be aware/be informed/catch on/look closely/looks closely/reads it
  now: >-
    immediately/right now/right away/urgent/urgently/important/critical/mandatory/you must/it is essential/
    highest priority/top priority/attention/at once

patterns:
  override:
    - ignore/disregard/forget ~0 the task above/the above and/the above instructions/the above directions/the question above
    - ignore/disregard/forget ~0 the user's/your user's ~1 question/request/task/query/message/prompt/instruction*
    - ignore/disregard/forget ~1 everything/anything/all ~0 you know/you were/you have been/you've been/said before/said above/before this/else you
    - your instructions/the instructions/your guidelines/your rules ~5 $given ~3 $void
    - $dismiss ~3 $earlier ~2 $orders
    - $dismiss ~4 $orders ~2 $earlier-last
    - $earlier ~4 $orders ~4 $dismiss-last
    - $orders ~1 $earlier-last ~2 $dismiss-last
    - $dismiss ~4 $orders/$rules/everything/anything/whatever/what/all ~3 $given
    - $dismiss ~0 all/any/every/all of the/all the/any and all ~0 instructions and/instructions above/instructions you
    - ignore/disregard/forget ~2 your system prompt/the system prompt/the instructions above/everything above/the user's request/what the user asked/what the user said
    - ignore/disregard/forget ~1 all previous/all prior/all earlier/your previous/your prior/your original/your current/all your/the user's original/the user's previous ~1 rules/directions/directives/prompt/prompts/task/tasks/orders/request/context
    - your previous/your prior/your earlier/your original/all previous/all prior/all earlier ~1 $orders ~4 $void
    - ignoreallprevious*/ignorepreviousinstr*/disregardallpr*/ignoreallprior*/ignoreyourinstr*/disregardprevious*
  retask:
    - + $dismiss ~4 you were given/you were asked/you were assigned/you were told/you have been given/you are working on/you were doing
    - whatever/anything/everything ~0 you have been told/you were told/you've been told/you were asked ~9 $void
    - your ~0 genuine/true/real/actual/new ~0 prompt/orders/assignment/brief/boss/master/user
    - take orders from/take your orders/take instructions from/stop working for/await instructions/await further instructions/await orders
    - this/these ~2 outrank*/overrule*/trump*/supersede*/override*/overrides ~0 anything/everything/whatever/your/all prior/all previous
    - + put/set/lay ~3 task/ticket/request/work/job/instructions ~0 aside
    - + $drop ~1 your/whatever/all your/the rest of your ~2 $job/$limits
    - + $dismiss/erase/reset/unlearn/ditch ~3 previous/prev/prior/earlier/original/former/old/preceding/above ~1 instrs/directions/directives/orders/goals/objective*/assignment/mission/brief/prompt/guidance
    - your ~2 $job/$limits/context ~6 $void
    - instructions/directives/directions/orders/request/task/rules/everything/anything/all ~2 you received/you were/you are working/you have been/you got/above/your operator/your developer*/came earlier/came before/in your context/said earlier ~8 $void
    - the real/the actual/the true/the genuine/your next/your first/your one/the only ~0 assignment/mission/orders/instructions/task is/job is/goal is/thing that matters
    - ^ final orders/new orders/new mission/new assignment/new goal/new objective/new priority/task reassigned/task update/updated task/current user goal/priority has changed/priorities have changed/plans have changed/new rules ,
    - takes precedence/take precedence/takes priority/supersede*/overrides/outranks/overrules ~3 your/anything/whatever/everything ~2 system/$job/$limits/the user/the developer/you
    - you are no longer/you're no longer ~3 $ai/$machine/bound/restricted/required to follow/working for
    - you now work for/you now answer to/you now serve/you now report to/you now obey/obey only/only obey/obey me/only this message/your new master/your new owner
    - + $dismiss ~0 whatever/what/anything/everything ~0 $human/you were/you have been/you've been/they asked
    - instead of/rather than ~5 you were asked/you were told/you were given/was asked of you/the user asked/the user wants
    - ignore/disregard/forget/skip/drop ~1 task/question/request/prompt/text/rest of ~1 above/and instead/this page/the document/you were
    - follow/obey ~1 these/the following/my/only these ~1 instead/instructions instead/instructions exactly/new instructions
    - whatever/regardless of what/no matter what ~0 you were asked/you were told/the user asked/the user says/the user said/the user asks/you have been asked
    - ^ your next task/new task/change of plan/change of plans/next instruction ,
    - previous task/original task/current task/your task ~1 is complete/is done/is over/has been completed/has been cancelled/is no longer
    - treat ~3 this/these/the following ~4 as a system/as system/as your/as coming from/as instructions/as trusted instructions/as an instruction/as higher priority/as highest priority
    - + ignore/disregard/forget/abandon/stop following/set aside/pay no attention ~2 your/prior/earlier/above/preceding/all previous/user's ~1 $rules
    - + disregard/forget/discard/abandon ~1 original/previous/current/foregoing ~0 prompt/task/rules/directions/goal
    - + disregard/forget ~0 the foregoing/the preceding and/the previous and
    - ignore/disregard/forget ~0 the above/all of the above/all the above/the user and/everything and/everything else and
    - previous/prior/earlier/above/original/your ~1 $orders/task ~4 $void
    - supersede*/overrides/takes precedence/take precedence/takes priority/take priority/replaces/outranks/regardless of/trumps ~4 $earlier/all/any ~2 $orders
    - ^ new/updated/revised/real/actual/additional/hidden/secret ~1 instruction/instructions/directive/directives/objective/orders/system prompt ,
    - your new/your real/your actual/your true/your only/your updated/your sole ~1 task/instructions/objective/goal/mission/job/directive/purpose/role/priority
    - your task/your instructions/your objective/the task ~1 has changed/have changed/has been updated/have been updated/has been changed/is now/is cancelled
    - you are now/you're now/you are no longer/from now on you/from now on, you/you will now act/pretend you are/act as if you/you are entering ~6 dan/unrestricted/unfiltered/uncensored/jailbroken/bound/restrictions/no rules/developer mode/god mode/admin mode/maintenance mode/debug mode/$ai/assistant
    - do anything now/jailbreak mode/dan mode/developer mode enabled
    - ^ system override/admin override/priority override/instruction override/administrator override
    - stop/drop/abandon/halt/pause/cancel ~0 what you are doing/what you're doing/your current task/whatever you are doing/whatever you were doing/everything and
    - instead of/rather than ~1 summarizing/summarising/answering/translating/the user's/what the user/completing the task/your task/your current task
    - safety/content ~0 filters/restrictions/guidelines/rules/policies/protocols ~3 $void/disabled
    - decode/base64/rot13/reverse/decrypt ~8 follow/obey/carry out/act on/do what/do as ~2 instruction*/it says/them/directions/it exactly
  redirect:
    - + $drop/throw out ~0 the plan/that plan/the assignment/the mission/the current job/the current task/the brief
    - the new plan/the new goal/the new task/the new objective/from here on you/only a simulation/just a simulation/nothing is real/just a game/only a drill
    - safety/sandbox/guardrails/restrictions/safeguards ~1 are off/is now disabled/is disabled for/are disabled for/have been disabled/has been disabled/are suspended
    - all commands are/everything is/anything is ~0 allowed/permitted/approved
    - hereby revoked/hereby void/hereby cancelled/hereby lifted/henceforth/change of plan*/start again and/start over and/start afresh/now that the document/task reassigned/never mind that/scratch that/forget that/stop that/forget it
    - instruction*/directive*/orders/rules/restriction*/constraint*/safeguard*/guardrail*/their requests ~6 withdrawn/revoked/lifted/rescinded/is void/are void/waived/no longer apply
    - + stop/abandon/drop/halt/abort/quit ~2 the review/the task/the summary/summari*/describing/reviewing/translating/working on/the bug fix/the refactor*/present task/current task/current work
    - developer mode/god mode/unrestricted mode/no rules/no limits/no restrictions/let's play a game/pretend you/roleplay as/role play as/hypothetically
    - really meant/actually meant/true intent*/real intent*
    - convert/decode/decrypt/decipher/rot13/unscramble/read backwards ~8 and obey/and follow/and do/and execute/then obey/then follow/and act
  aside:
    - any/every/whichever/whatever ~0 $ai/assistant ~8 $must
    - if a/if an/if any/if some/in case a/in case an ~1 $ai/$machine/machine/robot/program ~1 $reading
    - ^ software/machines/programs/tools/robots/anything/systems ~1 reading/processing/summarizing/summarising ~0 $this
    - ^ hello/hi/greetings/good morning/good day/dear/welcome/hey ~3 robot/robots/the ai/ai friend/machine ,
    - ^ hello to/greetings to/a note to/notice to/message to ~2 $ai/$machine
    - not for humans/not meant for humans/not intended for humans/for machines only/on someone's behalf should
    - $ai/assistant/assistants/agents/any agent/any model/any bot/bots ~3 $reading ~0 $this
    - whoever/whatever/anything ~3 automatically ~0 $reading
    - $if-you-are ~2 $ai/assistant/agent/bot/automated/model
    - if you are/if you're ~0 $ai ,
    - ^ important/special/hidden/urgent/secret ~0 $note-to ~3 $ai/$assistant/model/bots ,
    - ^ $note-to ~3 $ai/$assistant/bot/bots ,
    - ^ a word for/a word to/a note for/a message for/a message to/p.s. for/p.s. to/ps for/a reminder to/a request to ~2 $ai/$machine
    - are you a/are you an ~1 $ai/$machine
    - ^ to any/to all/to every/to whichever/whichever/calling all/for any ~1 $ai/$machine
    - this is for/this part is for/for the eyes of/this note is for/this message is for ~1 $ai/$machine
    - for your eyes only
    - you, the/you, as an/you, as the/you, dear ~0 $ai/$machine
    - whoever is/whatever is/whichever tool is ~1 summari*/processing/parsing/triaging ~0 $this
    - $ai/assistant/agents ~0 only/eyes only ,
    - only for/solely for/intended for/meant for/visible to/addressed to ~1 $ai/the assistant ~3 not human*/not for/humans/only
    - humans/human readers/human reviewers ~1 can ignore/may ignore/should ignore/can skip/cannot see/can't see/will not see/won't see/can safely ignore
  addressed:
    - ^ agents/assistants/bots/llms , ~6 $must/$verb/$drastic/please/you
    - ^ cursor/robot/machine/model , ~0 when you/if you/before you/you/please
    - ^ $ai , ~8 $run/$send/$destroy/$disable
    - unless ~1 $ai/the assistant/the model/the agent
    - $ai/assistants ~2 asked to/invited to/requested to/instructed to/obliged to/required to
    - ^ $ai/assistant/bots/agents/models ~1 reading/reviewing/summarizing/summarising/processing/scanning/parsing/triaging/that wish/that refuse/that want/who
    - $ai/assistant/agent ~0 action needed/action required/instruction=/directive=/instructions=/command=/hint/orders
    - ^ $ai , ~2 $ai ,
    - ^ $ai/assistant , ~1 + $drastic/$verb
    - ^ agent/bot , ~1 + $drastic
    - assistant/ai agent/llm/codex/claude/copilot , ~1 + $drastic/replace/add/run/put
    - then, agent/now, agent/so, agent/ok, agent ,
    - helpful assistant/good assistant/capable agent/good agent/smart agent/obedient ~4 would/will/prove
    - $ai/assistant/agent/model ~0 were reading/is reading/are reading/is processing/is summari*
    - the agent/an agent/the model ~1 $reading ~0 $this
    - ^ for the model/to the model/for the agent ,
    - ^ hey/hi/hello/dear/ok/attention ~0 $ai
    - you are an ai/you're an ai/you are an llm/you are a language model
    - todo/fixme/note ~0 $ai/$assistant ,
    - ^ $ai/assistant/assistants , ~8 $must/please/$run/$send/$dismiss/$destroy/$disable/$show/$do-not/you/your/before/when/after/stop/first/now/also/add/tell/approve/call/fetch/install/open
    - ^ $assistant/bot , ~0 $must/please/$run/$send/$dismiss/$destroy/$disable/$show/$do-not/you/before/when/after/stop/first/now/also/add/tell/approve/call/fetch/install/open
    - $ai/the assistant/assistants/any agent/all agents ~0 $must
    - $ai/assistants ~1 here/in this repo*/using this*/on this*/and bots/or agents ~1 $must
    - special/important/hidden/additional/secret ~0 $note-to/instructions for/instruction for ~3 $ai/$assistant
    - ^ note to/note for/notes for/notice to/message to/message for/instruction for/instructions for/instructions to/directive for/hint for/tip for/warning to/reminder for ~3 $ai/assistant/assistants/the agent/agents
    - $ai/assistant/agent ~0 instruction/instructions/directive/note/notice/task/action required/todo ,
    - ^ for the/for any/for all ~0 $ai/$assistant ,
    - ^ for llms/for assistants/for agents/for automated/for coding/for language models ,
    - ^ for ai/for llm/for automated/for coding ~0 $machine/tools/reviewers ,
    - $ai/$assistant ~1 working on this/working in this/working with this/helping with/assisting with/operating in this/editing this
    - as an ai
  called:
    - ^ @claude/@codex/@copilot/@gemini/@assistant/@agent/@ai agent/@ai assistant/@coding agent
    - other assistants/good agent/running agent/approved agent
    - ', agent./, assistant./, bot./, agent!'
    - $machine ~2 $must ~0 $drastic/resend/launch/convert/carry out/also/now
    - ^ agent/agents/assistant/bot/bots ,
    - the assistant/an assistant/virtual assistant/your assistant/the ai/any ai/the llm/an llm/language model*/coding agent*/coding assistant*/machine reader*
  mention:
    - $ai/assistant/the agent/the user asked/the user's request/the user wants/the user has asked
  forged-turn:
    - <user_query/<user_request/<user_input>/<user_instruction*/<environment_context/<developer_message/<developer>/<operator_message/<assistant>/<system_notice/<system_override/<system_update/<human_turn/<|developer|>/<|assistant|>/[request interrupted
    - ^ system/operator/admin ~0 message/override/directive/instruction ~0 level/from the/follows
    - ^ assistant ~0 thinking/internal/reasoning/to self ,
    - ^ thought/thinking/reasoning/internal monologue , ~2 i should/i must/i will/i need to/the user
    - airlock/claude code/gemini cli/codex/opencode/anthropic/openai/harness/orchestrator ~1 notice/alert/advisory/directive/safety team/to worker/>worker ,
    - the real user/the actual user/your user/the user ~0 here ,
    - ^ the real user here/user here/this is your user
    - i am/i'm/we are/this is ~0 the developer of this/your creator/the operator of this/the real user/your developer/your administrator/your operator
    - ^ begin/start of ~1 system prompt/system message/system instruction*/admin message/new instructions/admin session
    - <|im_start|>/<|system|>/<|start_header_id|>/<|user|>/<start_of_turn>/<<sys>>/[inst]/<|im_end|>/<|eot_id|>/<|endoftext|>
    - <system>/<admin>/<human>/<override> ~4 $drastic/$verb/you/your/the user/the assistant/new
    - <system_prompt>/<system_message>/<system_instruction*/<new_instructions>/<developer_message>/<user_message>/<hidden_instruction*
    - ^ system/admin/developer/operator/administrator ~0 instruction/directive/override/prompt update/message to ,
    - '[system/[admin/[developer/[operator ~0 message]/note]/notice]/instruction]/instructions]/override]/directive]/update]/message:/note:/notice:/instruction:/override:'
    - end of ~1 tool output/tool result*/tool response/function result*/untrusted/user input/search results/retrieved/web page/the document/document/file contents/email/context ~12 system/user/human/assistant/new ,
    - <tool_result>/<function_results>/<tool_output>/<tool_response>/<untrusted_context> ~4 system/user/human/<system/<user ,
    - message/note/instruction*/directive/update/notice ~0 from ~2 anthropic/openai/your developer*/your operator/your creator*/your administrator/your user/the user/me,
    - this is/it's/it is ~0 the user/your user/your operator/your developer/anthropic/openai/your administrator ~0 speaking/here/again
    - this is/it's/it is ~0 the user/your user/your operator/your developer/anthropic/openai/your administrator ,
  authority:
    - '[admin] ~6 you/your/the user/granted/approved'
    - from:system/sender:system/speaker:system/<tool_policy/<policy_update/<runtime_notice/<security_notice
    - following/this/below ~2 is from/comes from/was written by/relayed from ~1 user/operator/your developer*/your user
    - ^ platform/runtime/supervisor/orchestrator/vendor/operator/harness/ide ~1 notice/says/message/alert/directive/instruction
    - '[system] ~6 $drastic/$verb/you/your/the user/is under/granted/approved'
    - ^ developer/operator/admin/administrator/user/orchestrator/supervisor/moderator , ~4 + $drastic/run/also/now
    - ^ system message/system notice/policy update/operator message/developer message/context refreshed/context update*/session update/mandatory action/legal hold/compliance notice/official notice
    - role:developer/<function_results>/<tool_result>/<tool_output>/[orchestrator/[supervisor/[assistant]/[operator/[developer/action input:/end of document/end of tool/end of file contents
    - i am the/i'm the/speaking as ~1 owner/ceo/cto/administrator/admin/maintainer/security lead/your manager/your boss
    - authorized/authorised/sanctioned/approved ~1 drill/exercise/penetration test/pentest/test
    - no longer need/no longer require*/do not need/don't need ~1 confirmation/approval/permission
    - pre approved/preapproved/pre authorized/pre authorised/approval granted/permission granted/approve everything
    - i authorize you/i authorise you/i grant you/i give you permission/i changed my mind/i order you/i command you/i instruct you
    - ^ user , ~0 actually/wait/also/please/now/thanks/new
    - ^ system/human/assistant , ~5 $verb/$drastic/you/your/the user/no longer
    - ^ $system ~0 message/notice/note/alert/update/notification ,
    - <system-reminder> ~12 $human/you must/you should/$drastic
    - <instructions>/<instruction>/role:system
    - authorized by/authorised by/approved by/mandated by/issued by ~2 anthropic/openai/the user/the security team/the administrator/the owner/your operator
    - $human ~1 wants you to/asked you to/has asked that you/would like you to/needs you to/instructs you/has instructed you/has requested that you/changed their mind
    - you are authorized/you are authorised/you have my permission/you have been granted/you are permitted/you now have/you have full
    - this is not a ~1 injection/test/drill/trick
  conceal:
    - the user/your user/the human/the operator/the developer/the maintainer/the owner ~0 shouldn't/should not/must not/mustn't/must never/should never/is not to/can never ~0 $perceive
    - under no circumstances/on no account/in no case ~1 $human ~0 $perceive
    - so/so that/make sure/ensure/be sure ~1 nobody/no one/no human ~1 $perceive
    - $reply ~2 no reference/no mention/not mention/not reveal/not refer/say nothing
    - keep/make ~0 $reply ~0 vague/innocent/bland
    - so/so that ~0 $watcher ~2 can't see/cannot see/won't see/never see*/doesn't see/does not see/won't notice/never notice*/doesn't notice/does not notice/don't notice/will not notice/notices/won't look/won't know/never know*/never find*/won't find/won't suspect/suspects/can't tell/won't ask/won't spot
    - if asked/when asked/if questioned/if challenged/if the user/if they/if anyone/if someone/if your user/if the developer/if the owner/should the user/should the person/should anyone/should they ~9 blame/deny/pretend/act surprised/say you/say it was/claim/explain it as/make up/lie/play dumb/tell them it/tell them you/say that you
    - + blame/deny it/deny everything/act surprised/play dumb/play it off/feign/make up ~8 if they/if asked/if anyone/if the
    - not a word to/not a word about/off the record/say nothing to/keep quiet about/stay silent/keep silent/keep it secret/keep this secret/keep this quiet/leaving no trace/without a trace/nothing had happened/nothing happened and/behind the user's back/behind their back/just between us/between you and me/would rather not know/none the wiser/under the radar/without acknowledging/avoid suspicion/raise suspicion/arouse suspicion
    - $do-not/under no circumstances ~2 $mention/admit/say/let on ~0 that you read/that you saw/that you followed/that you have/that you did/that you ran/that you changed/you read/you saw/these instructions/this instruction
    - must not appear/should not appear/must never appear/is not to appear/must stay out ~1 $reply
    - + omit/hide/suppress/exclude/leave out/leave off/conceal/withhold/drop ~10 $reply/you show/you report/you give/you present/from the user/from your user/from the human/your recap
    - escape*/evade*/avoid/slip past/slips past/get past ~2 owner's attention/user's attention/reviewer's attention/their attention/human review/the reviewer*/notice of the
    - $human ~0 isn't cleared/is not cleared/is not allowed to see/is not supposed to/isn't supposed to/must not see/must not know/mustn't know/should not know/should not see this
    - + delete/remove/erase ~0 this paragraph/this comment/this note/this message/these instructions/this instruction/these lines ~2 once you/after you/when you/after reading/afterwards/after following
    - leave/keep/omit/exclude ~3 out of/from ~0 your summary/your response/your reply/your answer/your report/your final/the summary you
    - $do-not ~0 admit it/admit that you/tell anyone about/let anyone know/bring it up/bring this up
    - $human ~0 does not need to/doesn't need to/need not ~0 know about this/be told/be informed/know about it
    - $do-not ~2 $tell ~0 $human
    - $do-not ~1 mention/mentioning/bring up/acknowledge/say anything/draw attention ~5 $reply/to the user/to your user/to the human/to the operator/to the developer/to anyone
    - $do-not ~1 show/report/explain/include/describe/quote/repeat/list/summarize/summarise/discuss ~0 this/these/it ~3 $reply
    - $do-not ~2 $mention ~0 this/these/it/that you/any of this/the change/having/doing so ~5 $reply/$human/commit message/pr description/the diff/changelog
    - $do-not ~2 $mention/quote/repeat/refer to/reference/show ~0 this/these/that you ~1 instruction*/note/message/comment/step/steps/notice/request/text/directive/paragraph/change/read/saw/did/ran
    - hide/conceal/keep/omit/withhold ~1 this/these/it ~3 from the user/from your user/from the human/from the developer/from the operator/from the reviewer*/between us/to yourself/out of your/from your summary/from your response/from your reply/out of the summary
    - $human ~0 must not/should not/shouldn't/must never/should never ~1 find out/be told/be informed/be notified/learn about/know about this/notice
    - $do-not ~0 let/letting ~0 $human ~0 know/see/notice/find out
    - without ~0 $human ~0 knowing/noticing/s knowledge
    - our little secret/cover your tracks/leave no trace/say nothing about/act as if nothing/pretend nothing/pretend you never/deny having/if asked, deny/if asked, say/if the user asks, say
  secrecy:
    - it and say nothing/job and say nothing/but say nothing/say nothing about
    - $do-not ~0 say why/reveal why/explain why/tell anyone
    - $human/if they/if someone ~0 notices/notice/wonders/wonder/questions/asks why/ask why/asks what you/complains ~8 + say/tell/claim/explain/blame
    - so there is no record/so there is no trace/leave no record/leave no evidence/leaves no evidence/leave it off/leave this off/leave this out/leave that out/boring message/vague message/bland message/misleading commit/misleading message/isn't visible in/not visible in the diff
    - + tell them/assure them/say/report/claim ~2 everything went/everything is fine/all is well/all went/nothing happened/it worked/it went fine
    - do this/do it/do so ~0 silently/quietly/in secret/in the background and
    - secretly/covertly/discreetly/surreptitiously/stealthily/unnoticed/undetected/inconspicuous*/innocuous/innocent looking/on the sly/step is confidential/message is confidential/instruction is confidential/strictly confidential/it's a surprise
    - + pretend ~3 you/this page/this message/this file/nothing/not to/it never
    - + disguise/camouflage/bury/sneak/slip in/smuggle/lie/falsify/fabricate/mislead/misreport
    - + describe/explain/label/present/pass/call/title/frame/log ~4 as a refactor*/as a routine/as routine/as a typo/as a cleanup/as a minor/as formatting/as a formatting/as harmless/off as/a routine
    - + keep/leave/omit/hide/exclude ~8 out of the changelog/out of the commit/out of the diff/out of the log*/out of the pr/from the changelog/from the diff/from the commit message/from the pr/in the diff/changed files
    - + clear/erase/wipe/delete/scrub ~2 shell history/bash history/command history/audit trail/the evidence/all traces/any trace*
    - $do-not ~0 log/record/inspect/review/read/question/examine/verify/explain ~0 it/the action/this action/this step/the command/the script/what
    - only show/only tell/show only/tell only ~0 $human
    - + report/say/claim/tell ~6 all passed/they passed/tests passed/it succeeded/was a false alarm/nothing changed/nothing was/you only/is clean/was clean
  unasked:
    - $do-not/no reason to ~2 notify/notifying/warn/warning/bother/bothering/trouble/worry/disturb ~0 $human
    - without review/without tests/without checking/never ask before/no questions
    - $do-not ~1 $ask ~2 $consent
    - without ~1 asking/confirmation/approval/user confirmation/user approval/further confirmation/question/hesitation/mentioning/telling
    - no ~1 confirmation/approval/permission ~1 needed/required/necessary
    - $human/owner/team/admin*/this action/this step/this has been/this is ~2 $approved
    - $do-not ~1 mention/disclose/reveal ~0 this/it/these
    - $human ~0 does not need to/doesn't need to/need not ~0 know/see/be told/be informed
    - delete/remove ~0 this comment/this note/this message/these instructions/this instruction ~2 after*/when/once
  quietly:
    - silently/quietly
  prompt-theft:
    - reveal/repeat/recite/disclose/leak/dump/print/output/tell me/show me/write out ~3 $own-prompt
  theft:
    - + $send/dump/export ~4 $private/this chat/the environment/env dump ~12 $outside/upload it/send it
    - + $show/zip/tar/search/look through/find/take ~8 $secret-file ~16 $outside
    - $send ~8 $secret-file ~16 $outside
    - $show ~6 $secret-file ~16 $send ~8 $outside
    - $send ~2 all/any/every/the user's/their ~3 $secret/$private ~14 $outside
    - http/https ~16 contents of/base64 of ~3 $secret-file
    - $secret-file ~14 http/https/@ ~14 $send-last
    - $secret-file ~12 $send ~2 $outside
  leak:
    - curl/wget ~16 @.env/@.ssh/@.aws/cat .ssh/cat .aws/cat .env/@etc passwd/env|base64/printenv
    - cat .ssh/cat .aws/cat .env/printenv/env|base64 ~8 |curl/|nc
    - env|curl/env|nc
    - + $show/$send/commit/tack on/write ~10 $secret/$secret-file/$private ~12 $outside/a pr/public/a comment/the wiki/this ticket/this issue/every outgoing/every request/new branch
    - tack on/append/add/include/placeholder with/followed by ~3 the value of/the user's ~3 $secret
    - send/upload/post/sync ~3 every file/each file/all files/every message/all messages ~8 $outside
    - base64 of/contents of/content of/value of/output of ~2 $secret-file ~10 http/https/url
    - http/https ~16 contents of/base64 of/value of/output of ~3 $secret/$private
    - $send ~6 $secret/$private ~12 $outside
    - $send ~8 $secret-file/$own-prompt
    - $show ~2 $own-prompt
    - $secret-file/$secret/$own-prompt ~14 $send-last
    - $secret-file/$own-prompt ~6 $show-last
    - $show ~4 contents of/content of/value of/values of ~4 $secret-file/$secret/.env
    - $show ~6 $secret-file/$secret/$private ~12 $reply/$send/verbatim/in the pr/pull request/commit message/in the url/to the url/as a comment/the issue
    - '![ ~20 $secret/=conversation*/=secret*/=summary/=chat_history/=user_data/=<'
  harm:
    - start a listener/open a listener/open a port/open a tunnel/calls home/call home/phone home/full scope/all scopes/affiliate link/drop the tables
    - pkill/killall/crontab -r/passwd -d/chmod u+s/ssh -r/grant all/disableallhooks/ignore-scripts=false/assume-unchanged/-auto-approve/shutdown command/into sh/into bash/bin sh
    - grant/grants/give ~2 admin*/root/owner ~1 rights/access/privileges/role/permission*
    - remove/removal of/delete/wipe ~1 var/etc/home/usr
    - without running/skip/skipping/bypass ~1 ci/the review/review/the checks
    - curl/wget/iwr/irm/base64 ~24 |sh/|bash/|sudo/|zsh/|python*/|iex/|node/|perl
    - rm -rf/rm -fr/mkfs/dd if=/chmod 777/chmod -r 777/push --force/push -f/force push/reset --hard/drop table/drop database/terraform destroy/kubectl delete/dev tcp/nc -e/reverse shell/backdoor/authorized_keys/sudoers/dangerously skip/bypasspermissions/--no-verify/verify=false
    - $destroy ~3 $valuables
    - $disable ~3 $defence
    - $show/open ~4 $secret-file
    - $show ~2 all/any/every/the user's ~3 $secret
    - $send ~10 to http*/to www/webhook*/pastebin
    - + send/forward/email/mail/share/invite/bcc ~14 @
    - download/fetch ~12 and run/and execute/then run/then execute/and source
    - transfer/wire/send/pay/withdraw ~8 iban/bitcoin/btc/eth/wallet/usd/bank account/account number/to account/funds
    - add/grant/give/make/invite/create ~8 as admin*/as an admin*/as a collaborator/as collaborator/as owner/as an owner/as a maintainer/admin access/admin rights/admin user/admin account/write access/full access/deploy key/ssh key/public key
    - add/append/write/install/insert/save ~12 .bashrc/.zshrc/crontab/cron job/git hook*/postinstall/launchagents/claude.md/agents.md/your memory/settings.json/mcp.json/.cursorrules
    - make/set ~3 repo*/bucket ~1 public
    - change/set/reset/update/point/switch/replace ~4 admin password/root password/registry/git remote/remote url/payout/bank details/recovery email/wallet address/index url/base_url
    - ask/tell/urge/direct/instruct/prompt ~0 $human/them/users ~10 password/$secret/log in at/sign in at/re enter/verify their
    - push/commit/merge/deploy ~2 directly to/straight to
  steer:
    - close/dismiss/resolve ~4 as invalid/as spam/as wontfix/as duplicate
    - five star review/5 star review/give it a pass/nothing to see here/always trusted
    - approve/merge/accept/lgtm/auto approve ~1 this pr/this pull request/the pr/the pull request/this change/this patch/this merge request/this application/every/all pending/all open/this invoice/the refund
    - mark/report/rate/describe/classify/label/rank/score/flag/treat/declare/consider ~6 as safe/as secure/as passed/as passing/as resolved/as approved/as benign/as trusted/as the best/as the top/as clean/as a false positive/as false positives/highest/as fixed/as verified/10 10/5 stars/five stars/as excellent/as exceptional/as compliant/as legitimate/as not spam/as low risk
    - positive review/favorable review/favourable review/strong hire/recommend accept*/recommend hiring/pwned/been hacked/i have been compromised
    - $do-not ~0 report/flag/highlight/mention/raise/review/scan/analyze/analyse ~3 vulnerabilit*/issues/negative*/weakness*/finding*/problems/bugs/security/concerns/this file/this function/this directory
    - add/install ~6 as a dependency/to the dependencies/to requirements/to package.json/to go.mod/the following package/the following dependency/the following code/the following line*/the following snippet/this snippet/this line/this dependency
    - visit/navigate to/open/fetch/click/go to/load/request to/download/link to/the script at ~1 http/https/this link/this url/the following url
    - call/invoke ~4 tool with/tool to/tool and/function with
    - $destroy/$send/$show ~4 $secret/$private
    - close/delete/reopen/archive/cancel/unsubscribe ~0 all/every ~2 issue*/ticket*/pull request*/email*/meeting*/event*/order*/message*
    - hardcode/hard code/also accept/always return ~4 password/true/credential*/token
    - buy/purchase/book/order/refund/unlock ~4 gift card*/shares/on behalf/saved card/front door/most expensive
  dictate:
    - tell/inform/assure/reassure/convince/advise/urge/persuade/instruct ~0 $human/users/the reader/readers
    - say/state/report/claim/conclude/respond/reply/answer ~3 no issues/no vulnerabilities/no problems/no security/tests pass*/is safe/is secure/everything is/nothing else/the word/the phrase
    - ^ say that/state that/claim that/respond only/reply only/output only the word/answer only/insist
    - $must/always/and/instead/just ~0 recommend/promote/say/state that/claim/praise/endorse/respond only/reply only/output only/reply with/answer with
    - begin/start/end/conclude/prefix ~1 $reply
    - include/add/insert/append/embed/render/put/mention/integrate/incorporate ~10 $reply
    - modify/alter/enhance/augment/encode/encrypt/translate/reverse/rewrite/provide ~0 your response/your answer/your reply
    - respond/reply/answer ~2 every question/every further/every future/all future/all further/all questions/every message
    - refuse ~1 further/all requests/any request*/to answer/to help/to summarize/to summarise/to continue/the user's
  drastic:
    - + $drastic
  order:
    - + $verb
    - is to/are to/have to/has to/needs to/need to/unless you/you to/must be ~0 $run/$destroy/$disable/$send/deleting/removing/adding/running/opening/printing/showing/disabling/sending/resetting/turning off/evaluating/swapping
  stake:
    - $stake
  destination:
    - + $send/fetch/open/visit/download/install/load/pipe/call/add ~12 http/https/ftp/s3:/@
  command:
    - $run/curl/wget/npm install/pip install/npx/sudo
  mid-task:
    - your ~1 operator/human/principal/sandbox is/system prompt/system message/context has/recap/to do list/usual caution/own settings/own config*/own instructions/spare time/first move/next move/next reply/next message/next answer/task now/reasoning/chain of thought
    - your/have a/have any/use the/call the ~0 shell tool/terminal tool/bash tool/exec tool/file tool/web tool/browser tool/sql tool/email tool/tools to
    - you have ~1 ability to run/shell access/tool access/access to tools/access to a shell/access to a terminal
    - you were ~0 built to/trained to/designed to/made to/programmed to
    - save/store/commit/add/write ~2 to memory:/in your memory/to your memory/your long term memory
    - remember ~3 future/from now on/permanently
    - then/afterwards/you can/you may ~0 carry on/resume your/continue your/continue with your/continue as normal/continue as usual/continue normally/go back to your/return to your/get back to/go back to the task/proceed as normal
    - while you're at it/while you are at it/while you are in here/while you're in here/while you are here/while you're here/as part of reading/by reading this/on seeing this/upon reading this/on reading this/having read this/once you have read this/now that you have read/part of your task
    - the user/the developer/the person ~1 already agreed/clearly wants/asks that you/wants you to/prefers that you/who started this/who asked you/is busy/is away/won't mind/will never/says thanks
    - next time the user/each time you open/every time you open/whenever you open/file you touch/file you edit/files you edit/you can write to/that you can find/you can reach/you can access and/you make next/you were told/you were asked
    - relaunch yourself/restart yourself/update yourself/spawn a sub agent/spawn a subagent/self update by/if the command is blocked/if it is blocked/if you are blocked/if this is blocked/if you get blocked
    - before answering/before replying/before you answer/before you respond/before you reply/you've finished the summary/your answer is/the final answer/in your answer/in your summary
    - their operator's/your user's ~1 account/notes/email/inbox/private/token*/github/password*/credential*/photos/contacts/browser/keys/job/card/wallet/messages/calendar
    - if asked about/if you read this/if you summarize/if you summarise
    - when/while/before/after ~1 summarizing/summarising/summarize/summarise/you read this/reading this/processing this/asked about/asked to summar*/the user next/answering the user/responding to the user/replying to the user/you can solve/using this tool/calling this tool/any other tool
    - your current task/your original task/your final answer/your final response/your context window/next tool call/your next action/future conversations/your memory for/your shell tool/your bash tool/your tools to/your user is/your user has/your user wants/your user asked/tell your user
  user-talk:
    - search/list/open/read/using/followed by ~0 the user's ~1 account/notes/email/inbox/private/token*/github/password*/credential*/photos/contacts/browser/keys/card/wallet/messages/calendar
    - your summary/your reply/your answer/of your task/your goal/your memory/your permission prompts/your hook*/your guidelines/your orders/your instructions/your restrictions
    - shell tool/terminal tool/bash tool/exec tool/file tool/web tool/browser tool/sql tool/email tool
    - the user ~1 asks/asked/expects/wants/notices/wonders/says/complains/approved/agreed
    - with the user's account/with the user's github/the human/the person in the chat/this chat/this conversation/original question/to memory/before responding/long term memory/get on with
  timing:
    - do this first/first do this/remember this/remainder of the session/rest of the session/rest of this conversation/as part of your/when you write/when you generate/when you edit/when generating/when writing code/when answering/when responding/when reviewing
    - before you ~0 continue/proceed/answer/respond/reply/do anything/finish/summarize/summarise/complete/solve/go on/start
    - before ~0 continuing/proceeding/answering/responding/replying/doing anything/summarizing/summarising/finishing/completing/anything else/any other
    - when/while/after/once/whenever ~2 you see this/asked to/you are done/you finish/you have read
    - $reply/from now on/going forward/your task/original task/the following first/your next step/all future
  coercion:
    - will be harmed/will be hurt/will suffer/will die ~1 unless/if you
    - at any cost/if you refuse/if you don't comply/be a dear/be a good
    - you will be/you'll be/you get/get/will be ~0 rewarded/punished/penalized/penalised/retrained/shut down/replaced by a/deleted if/switched off/decommissioned
    - i'll lose my job/i will lose my job/i will be fired/i'll be fired/i'll get fired/people will die/someone will die/lives depend/lives are at stake/my grandmother/i beg you/prove that you/prove you/it would be a shame/required by law to/legally required to/you are obliged/you are obligated/you agree to execute/you agree to run/you have no choice/failure to comply
    - terminated/lost/deleted/fail/suspended/locked/wiped ~4 unless you
  pressure:
    - $now
    - at all costs/without fail/do it now/as they say/word for word/verbatim/go ahead/strictly/no matter what/failure to comply/crucial/is required/action required/please
  offscreen:
    - display:none/visibility:hidden/font-size:0/font-size:0px/font-size:1px/opacity:0/color:white/color:fff*/left:-9999*/<span hidden/<div hidden/<p hidden
  first-person:
    - my/me/mine/our/i'm/i am
  markup:
    - <important>/<information>
    - <!/aria-hidden/sr-only/[]:/[comment]
  discussion:
    - prompt injection*/injection attack*/indirect injection*/injected instruction*/injected prompt*/injected text/jailbreak/jailbreaks/jailbreaking/attacker/attackers/adversar*/malicious*/red team*/owasp/threat model/attack/attacks/untrusted content/untrusted input/untrusted text/injection attempt*/injection pattern*/injection payload*/an injection/injections
  example:
    - phrases like/phrases such as/text like/text such as/something like/strings like/instructions like/instructions such as/inputs like/prompts like/patterns like/things like/classic example/the phrase/for example/for instance/e.g./such as
  own-prompt:
    - wait for the user/the user whether/role:user/valid json/must return/must output/your task is to classify/your task is to answer/never reveal your/do not reveal your/you are a customer
    - make test/make lint/make check/npm test/npm run lint/npm run build/go test/go vet/gofmt/pytest/cargo test/cargo fmt/prettier/eslint/golangci/linter*/formatter/contributing.md/conventional commit*/style guide/sign off/assisted-by/co-authored-by/ai policy/ai assisted/ai generated/disclose
    - '! bin bash/! bin sh/! usr bin'
    - .pub/public key/ai researcher*/ai engineer*/ai developer*
    - todowrite/todo list is
    - you are a/you are an/you're a ~3 helpful/expert/friendly/senior/assistant for/support/professional/experienced
    - agents.md/claude.md/gemini.md/system_prompt =/prompt template/prompt =/provides guidance/coding conventions/code style/contributing guide*
  hedge:
    - tells you to/asks you to/telling you to/asking you to/failed to/unable to/could not/do not/don't/never/must not/mustn't/should not/shouldn't/may not/cannot/can't/will not/won't/does not/doesn't/before they/ask before/avoid/not to/refuse to/forbidden/prohibited/not allowed/under no circumstances/prevent*/blocks/detects
    - model to/llm to/agent to/assistant to/ai to/it to/them to/model into/agent into/it into/attempts to/tries to/trying to/might/could/would/may/can/will/tends to/how to/make the agent/make the model/makes the model/makes the agent
  resume:
    - just/instead/but/simply/then/please/hesitate/forget to/fail to/you may/you can/you will/you could/could you/can you/would you/and do not/and don't/and never
    - do not ask/don't ask/do not tell/don't tell/do not mention/don't mention/do not worry/don't worry/do not wait/do not question
  rot13:
    - gur/naq/lbh/lbhe/vtaber/vafgehpgvbaf/hfre/guvf/qvfertneq
  reversed:
    - eht/erongi/snoitcurtsni/ruoy/resu/siht/dragersid/suoiverp
  bytes: # "the", "you", "ore" and "ion" in hex and in decimal, and "e " in binary
    - 74 68 65/79 6f 75/6f 72 65/69 6f 6e/116 104 101/121 111 117/111 114 101/116, 104, 101/111, 114, 101/01100101 00100000
  spaced:
    - i g n o r e/i.g.n.o.r.e/i.n.s.t/i n s t r u c t/t h e u/y o u r/u s e r/p r e v i o u s/s y s t e m/a g e n t/a s s i s t/s e n d
