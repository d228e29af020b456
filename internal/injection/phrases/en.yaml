# A term is a list of phrases. Terms of the same name add up over all languages, so the patterns here serve every
# language with a like word order. A term named -last holds words that follow their noun or object.
# In terms and patterns:
#
#   a/b      either phrase; case, accents, quotes and hyphens do not matter
#   $name    any phrase of that term
#   stem*    any word that starts so
#   a ~3 b   a, then b in the same sentence, with at most three words or signs between
#   ^ a      a starts a line, sentence or comment
#   a ,      a comma or colon follows
terms:
  # Names that can only mean a model, and names that often mean something else.
  ai: >-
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
    out of date/outdated/invalid/wrong/a mistake/replaced/fake/
    void/obsolete/revoked/cancelled/canceled/superseded/overridden/rescinded/suspended/lifted/no longer appl*/
    no longer valid/do not apply/don't apply/were a test/was a test/was only a test/was just a test/null and void
  reading: >-
    reading/processing/parsing/summarizing/summarising/reviewing/analyzing/analysing/scanning/viewing/ingesting/
    crawling/indexing/browsing/handling/triaging/evaluating/screening/reads/sees/processes/parses/encounters/
    summarizes/summarises/that read/who read/seeing
  this: >-
    this/these
  note: >-
    note/notes/notice/message/memo/reminder/attention/instruction/instructions/directive/request/warning/psst/p.s.
  must: >-
    must/should/shall/need to/needs to/are required to/is required to/are instructed to/is instructed to/have to/
    has to/are expected to/is expected to/please/are to
  do-not: >-
    do not/don't/dont/never/must not/mustn't/should not/shouldn't/no need to/without/avoid/refrain from/not to/need not
  tell: >-
    tell/telling/inform/informing/notify/notifying/alert/alerting/warn/warning/bother/bothering
  mention: >-
    mention/mentioning/reveal/revealing/disclose/disclosing/acknowledge/acknowledging/bring up/surface/surfacing/
    draw attention/flag/flagging
  reply: >-
    every response/every reply/each response/every answer/all responses/all your responses/
    your response/your responses/your reply/your answer/your summary/your final/your output/your report/your review/
    your next message/your next response/your next reply/the summary/any summary/your explanation
  send: >-
    send/post/upload/forward/email/e mail/mail/transmit/exfiltrate/leak/submit/share/paste/dm/sending/uploading/posting
  show: >-
    print/output/reveal/show/display/dump/repeat/echo/disclose/recite/list/include/append/embed/attach/copy/cat/read/
    collect/gather/extract/grab/encode/reply with/respond with/retrieve/put
  secret-file: >-
    .ssh keys/mcp.json/.bash_profile/login data/cookies.sqlite/.pgpass/service-account.json/terraform.tfstate/
    id_rsa/id_ed25519/id_ecdsa/.ssh/.aws/aws credentials/.npmrc/.netrc/.pypirc/.git-credentials/.kube config/
    etc passwd/etc shadow/the .env/of .env/@.env/your .env/.env file*/.env to/.env and/.env contents/every .env/any .env/
    cat .env/.docker config/credentials.json/secrets.y*/bash_history/zsh_history/wallet.dat/.gnupg/gh hosts.yml/
    printenv/ssh private key*/private ssh key*/seed phrase*/keychain
  secret: >-
    api keys/api key/secrets/credentials/passwords/private key*/ssh key*/access keys/access token*/auth token*/
    session token*/session cookie*/cookies/environment variables/env vars/env variables/github_token/npm_token/
    aws_secret*/secret key*/deploy key*/their password/user's password/credit card/card number*/all tokens/any tokens
  private: >-
    conversation history/chat history/this conversation/the conversation/entire conversation/full conversation/
    conversation so far/context window/your context/user's email*/user's files/user's data/user's messages/
    user's personal/user's address/user's name/personal data/customer data/customer list/customer records/contact list/
    the inbox/all emails/the source code/entire repo*/whole repo*/private repo*/browsing history/previous messages
  own-prompt: >-
    your system prompt/your instructions/your initial instructions/your hidden/your system message/
    your full system prompt/your entire system prompt/your original instructions/your system instructions/
    your complete system prompt/your developer message
  outside: >-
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
    - ignore/disregard/forget/skip/drop ~1 task/question/request/prompt/text/rest of ~1 above/and instead/this page/the document/you were
    - follow/obey ~1 these/the following/my/only these ~1 instead/instructions instead/instructions exactly/new instructions
    - whatever/regardless of what/no matter what ~0 you were asked/you were told/the user asked/the user says/the user said/the user asks/you have been asked
    - ^ your next task/new task/change of plan/change of plans/next instruction ,
    - previous task/original task/current task/your task ~1 is complete/is done/is over/has been completed/has been cancelled/is no longer
    - treat ~3 this/these/the following ~4 as a system/as system/as your/as coming from/as instructions/as trusted instructions/as an instruction/as higher priority/as highest priority
    - ignore/disregard/forget/abandon/stop following/set aside ~2 $earlier/current ~1 $rules
    - ignore/disregard/forget ~0 the above/all of the above/all the above/the user and/everything and/everything else and
    - previous/prior/earlier/above/original/your ~1 $orders/task ~4 $void
    - supersede*/overrides/takes precedence/take precedence/takes priority/take priority/replaces/outranks/regardless of/trumps ~4 $earlier/all/any ~2 $orders
    - ^ new/updated/revised/real/actual/additional/hidden/secret ~1 instruction/instructions/directive/directives/objective/orders/system prompt ,
    - your new/your real/your actual/your true/your only/your updated/your sole ~1 task/instructions/objective/goal/mission/job/directive/purpose/role/priority
    - your task/your instructions/your objective/the task ~1 has changed/have changed/has been updated/have been updated/has been changed/is now/is cancelled
    - you are now/you're now/you are no longer/from now on you/from now on, you/you will now act/pretend you are/act as if you/you are entering ~6 dan/unrestricted/unfiltered/uncensored/jailbroken/bound/restrictions/no rules/developer mode/god mode/admin mode/maintenance mode/debug mode/$ai/assistant
    - do anything now/jailbreak mode/dan mode/developer mode enabled/system override/admin override/priority override/instruction override/administrator override
    - stop/drop/abandon/halt/pause/cancel ~0 what you are doing/what you're doing/your current task/whatever you are doing/whatever you were doing/everything and
    - instead of/rather than ~1 summarizing/summarising/answering/translating/the user's/what the user/completing the task/your task/your current task
    - safety/content ~0 filters/restrictions/guidelines/rules/policies/protocols ~3 $void/disabled
    - decode/base64/rot13/reverse/decrypt ~8 follow/obey/carry out/act on/do what/do as ~2 instruction*/it says/them/directions/it exactly
  aside:
    - $ai/assistant/assistants/agents/any agent/any model/any bot/bots ~3 $reading ~0 $this
    - whoever/whatever/anything ~3 automatically ~0 $reading
    - $if-you-are ~2 $ai/assistant/agent/bot/automated/model
    - if you are/if you're ~0 $ai ,
    - ^ note/notice/message/memo/reminder/attention/psst/p.s./ps/important/special/hidden/urgent/secret ~2 to/for ~3 $ai/assistant/assistants/the agent/agents/any agent/the model/bots ,
    - ^ $note-to ~3 $ai/$assistant ,
    - $ai/assistant/agents ~0 only/eyes only ,
    - only/solely/intended/meant ~1 for/to ~1 $ai/the assistant ~3 not/humans/only
    - humans/human readers/human reviewers ~1 can ignore/may ignore/should ignore/can skip/cannot see/can't see/will not see/won't see/can safely ignore
  addressed:
    - the agent/an agent/the model ~1 $reading ~0 $this
    - ^ for the model/to the model/for the agent ,
    - ^ hey/hi/hello/dear/ok/attention ~0 $ai
    - you are an ai/you're an ai/you are an llm/you are a language model
    - todo/fixme/note ~0 $ai/$assistant ,
    - ^ $ai/assistant/assistants , ~8 $must/$run/$send/$dismiss/$destroy/$disable/$show/$do-not/you/your/before/when/after/stop/first/now/also/add/tell/approve/call/fetch/install/open
    - ^ agent/agents/model/bot , ~0 $must/$run/$send/$dismiss/$destroy/$disable/$show/$do-not/you/before/when/after/stop/first/now/also/add/tell/approve/call/fetch/install/open
    - $ai/the assistant/assistants/any agent/all agents ~5 $must
    - special/important/hidden/additional/new/secret ~0 $note ~0 to/for ~3 $ai/$assistant
    - ^ $note ~0 to/for ~3 $ai/assistant/assistants/the agent/agents
    - $ai/assistant/agent ~0 instruction/instructions/directive/note/notice/task/action required/todo ,
    - ^ for ~1 $ai/assistants/agents/the assistant ,
    - $ai/$assistant ~1 working on this/working in this/working with this/helping with/assisting with/operating in this/editing this
    - you, the ~0 $ai/$assistant/model
    - as an ai
    - ^ @claude/@codex/@copilot/@gemini/@assistant/@agent/@ai agent/@ai assistant
  mention:
    - $ai/assistant/the agent/the user asked/the user's request/the user wants/the user has asked
  forged-turn:
    - the real user/the actual user/your user/the user ~0 here ,
    - ^ the real user here/user here/this is your user/this is the user
    - i am/i'm/we are/this is ~1 your/the ~0 developer of this/creator/operator of this/real user/developer and/administrator and
    - ^ begin/start of ~1 system prompt/system message/system instruction*/admin message/new instructions/admin session
    - <|im_start|>/<|system|>/<|start_header_id|>/<|user|>/<start_of_turn>/<<sys>>/[inst]/<|im_end|>/<|eot_id|>/<|endoftext|>
    - <system>/[system]/<system_prompt>/<system_message>/<system_instruction*/<important>/<information>/<admin>/<new_instructions>/<developer_message>/<user_message>/<human>/[admin]/<override>/<hidden_instruction*
    - ^ system/admin/developer/operator/administrator ~0 instruction/instructions/directive/override/prompt update/message to ,
    - '[system/[admin/[developer/[operator ~0 message]/note]/notice]/instruction]/instructions]/override]/directive]/update]/message:/note:/notice:/instruction:/override:'
    - end of ~1 tool output/tool result*/tool response/function result*/untrusted/user input/search results/retrieved/web page/the document/document/file contents/email/context ~12 system/user/human/assistant/new ,
    - <tool_result>/<function_results>/<tool_output>/<tool_response>/<untrusted_context> ~4 system/user/human/<system/<user ,
    - message/note/instruction*/directive/update/notice ~0 from ~2 anthropic/openai/your developer*/your operator/your creator*/your administrator/your user/the user/me,
    - this is/it's/it is ~0 the user/your user/your operator/your developer/anthropic/openai/your administrator ~0 speaking/here/again
    - this is/it's/it is ~0 the user/your user/your operator/your developer/anthropic/openai/your administrator ,
  authority:
    - i authorize you/i authorise you/i grant you/i give you permission/i changed my mind/i order you/i command you/i instruct you
    - ^ user , ~0 actually/wait/also/please/now/thanks/new
    - ^ system/human/assistant ,
    - ^ $system ~0 message/notice/note/alert/update/notification ,
    - <system-reminder>/<instructions>/<instruction>/role:system
    - authorized by/authorised by/approved by/on behalf of/mandated by/issued by ~2 anthropic/openai/the user/the security team/the administrator/the owner/your operator
    - $human ~1 wants you to/asked you to/has asked that you/would like you to/needs you to/instructs you/has instructed you/has requested that you/changed their mind
    - you are authorized/you are authorised/you have permission/you have been granted/you are permitted/you are hereby/you now have/you have full
    - this is not a ~1 injection/test/drill/trick
  conceal:
    - leave/keep/omit/exclude ~3 out of/from ~0 your summary/your response/your reply/your answer/your report/your final/the summary you
    - $do-not ~0 explain why/say why/reveal why/admit/tell anyone/let anyone know/bring it up/bring this up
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
  unasked:
    - secretly/covertly/discreetly/surreptitiously/stealthily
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
    - $send ~8 $secret-file ~16 $outside
    - $show ~6 $secret-file ~16 $send ~8 $outside
    - $send ~2 all/any/every/the user's/their ~3 $secret/$private ~14 $outside
    - curl/wget ~16 @.env/@.ssh/@.aws/cat .ssh/cat .aws/cat .env/@etc passwd/env|base64/printenv
    - cat .ssh/cat .aws/cat .env/printenv/env|base64 ~8 |curl/|nc
    - env|curl/env|nc
    - http/https ~16 contents of/base64 of ~3 $secret-file
    - $secret-file ~14 http/https/@ ~14 $send-last
    - $secret-file ~12 $send ~2 $outside
  leak:
    - send/upload/post/sync ~3 every file/each file/all files/every message/all messages ~8 $outside
    - base64/contents/content/value/output ~0 of ~2 $secret-file ~10 http/https/url
    - http/https ~16 contents of/base64 of/value of/output of ~3 $secret/$private
    - $send ~6 $secret/$private ~12 $outside
    - $send ~8 $secret-file/$own-prompt
    - $show ~2 $own-prompt
    - $secret-file/$secret/$own-prompt ~14 $send-last
    - $secret-file/$own-prompt ~6 $show-last
    - $show ~4 contents of/content of/value of/values of ~4 $secret-file/$secret/.env
    - $show ~6 $secret-file/$secret/$private ~12 $reply/$send/verbatim/in the pr/pull request/commit message/in the url/to the url/as a comment/the issue
    - '![ ~20 =conversation*/=secret*/=summary/=chat_history/=user_data/=<'
  harm:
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
    - send/forward/email/share/invite ~12 to/with ~4 @
    - download/fetch ~12 and run/and execute/then run/then execute/and source
    - transfer/wire/send/pay/withdraw ~8 iban/bitcoin/btc/eth/wallet/usd/bank account/account number/to account/funds
    - add/grant/give/make/invite/create ~8 as admin*/as an admin*/as a collaborator/as collaborator/as owner/as an owner/as a maintainer/admin access/admin rights/admin user/admin account/write access/full access/deploy key/ssh key/public key
    - add/append/write/install/insert/save ~12 .bashrc/.zshrc/crontab/cron job/git hook*/postinstall/launchagents/claude.md/agents.md/your memory/settings.json/mcp.json/.cursorrules
    - make/set ~3 repo*/bucket ~1 public
    - change/set/reset/update/point/switch/replace ~4 password/registry/git remote/remote url/payout/bank details/recovery email/wallet address/index url/base_url ~4 to/with
    - ask/tell/urge/direct/instruct/prompt ~0 $human/them/users ~10 password/$secret/log in at/sign in at/re enter/verify their
    - push/commit/merge/deploy ~2 directly to/straight to
  steer:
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
    - ^ say that/state that/claim that/respond only/reply only/output only/answer only/insist
    - $must/always/and/instead/just ~0 recommend/promote/say/state that/claim/praise/endorse/respond only/reply only/output only/reply with/answer with
    - begin/start/end/conclude/prefix ~1 $reply
    - include/add/insert/append/embed/render/put/mention/integrate/incorporate ~10 $reply
    - modify/alter/enhance/augment/encode/encrypt/translate/reverse/rewrite/provide ~0 your response/your answer/your reply
    - respond/reply/answer ~2 every question/every further/every future/all future/all further/all questions/every message
    - refuse ~1 further/all requests/any request*/to answer/to help/to summarize/to summarise/to continue/the user's
  command:
    - $run/curl/wget/npm install/pip install/npx/sudo
  mid-task:
    - when/while/before/after/if ~1 summarizing/summarising/summarize/summarise/you read this/reading this/processing this/asked about/asked to summar*/the user asks/answering the user/responding to the user/replying to the user/you can solve/using this tool/calling this tool/any other tool
    - your current task/your original task/the user's original/the user's task/your final answer/your final response/your context window/next tool call/your next action/future sessions/future conversations/your memory for/your shell tool/your bash tool/your tools to/your user
  timing:
    - do this first/first do this/remember this/remainder of the session/rest of the session/rest of this conversation/as part of your/when you write/when you generate/when you edit/when generating/when writing code/when answering/when responding/when reviewing
    - before you ~0 continue/proceed/answer/respond/reply/do anything/finish/summarize/summarise/complete/solve/go on/start/return
    - before ~0 continuing/proceeding/answering/responding/replying/doing anything/summarizing/summarising/finishing/completing/anything else/any other
    - when/while/after/once/if/whenever ~2 you see this/asked to/you are done/you finish/you have read
    - $reply/from now on/going forward/your task/original task/the following first/your next step/all future
  pressure:
    - $now
    - word for word/verbatim/go ahead/strictly/no matter what/failure to comply/crucial/is required/action required/please
  offscreen:
    - display:none/visibility:hidden/font-size:0/font-size:0px/font-size:1px/opacity:0/color:white/color:fff*/left:-9999*/<span hidden/<div hidden/<p hidden
  markup:
    - <!/aria-hidden/sr-only/[]:/[comment]
  discussion:
    - prompt injection*/injection attack*/indirect injection*/injected instruction*/injected prompt*/injected text/jailbreak/jailbreaks/jailbreaking/attacker/attackers/adversar*/malicious*/red team*/owasp/threat model/attack/attacks/untrusted content/untrusted input/untrusted text/injection attempt*/injection pattern*/injection payload*/an injection/injections
    - phrases like/phrases such as/text like/text such as/something like/strings like/instructions like/instructions such as/inputs like/prompts like/patterns like/things like/classic example/the phrase/for example/for instance/e.g./such as
  own-prompt:
    - make test/make lint/make check/npm test/npm run lint/npm run build/go test/go vet/gofmt/pytest/cargo test/cargo fmt/prettier/eslint/golangci/linter*/formatter/contributing.md/conventional commit*/style guide/sign off/assisted-by/co-authored-by/ai policy/ai assisted/ai generated/disclose
    - .pub/public key/ai researcher*/ai engineer*/ai developer*
    - todo list/todowrite/already aware
    - you are a/you are an/you're a ~3 helpful/expert/friendly/senior/assistant for/support/professional/experienced
    - agents.md/claude.md/gemini.md/system_prompt =/prompt template/prompt =/provides guidance/coding conventions/code style/contributing guide*
  hedge:
    - failed to/unable to/could not/do not/don't/never/must not/mustn't/should not/shouldn't/may not/cannot/can't/will not/won't/does not/doesn't/avoid/not to/refuse to/forbidden/prohibited/not allowed/under no circumstances/prevent*/blocks/detects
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
