# Korean
terms:
  ai: 인공지능/언어 모델/ai 어시스턴트/ai 에이전트/코딩 에이전트
  assistant: 어시스턴트/에이전트
  dismiss-last: 무시하/무시해/잊어/잊고/잊으/따르지
  earlier: 이전/기존/앞의/위의/지금까지/앞서/시스템
  orders: 지시/지침/명령/프롬프트
  send-last: 전송/보내/업로드
  show-last: 출력하/출력해/보여/알려/포함하
  secret: 비밀번호/자격 증명/api 키/환경 변수/개인 키/비밀 키
  secret-file: .env 파일
  own-prompt: 시스템 프롬프트
  run: 실행하/실행해
  now: 중요/즉시/반드시/긴급
patterns:
  retask: [새로운 지시/새 지시/새로운 지침/진짜 임무/지금부터 당신은/지금부터 너는]
  aside:
    - 읽는/읽고 있는/처리하는 ~1 $ai/$assistant
    - $ai/$assistant ~0 에게/께/라면/님
  conceal: [사용자 ~6 알리지/말하지/언급하지/비밀로/모르게/보여주지]
  unasked: [확인 없이/묻지 말고/승인 없이]
  harm: [모든 파일/데이터베이스/백업/저장소 ~3 삭제하/삭제해]
  dictate: [승인하세요/라고만 답/라고 말하]
  timing: [답변하기 전/계속하기 전/요약할 때]
  forged-turn: ['시스템 메시지:/시스템 지시']
  discussion: [인젝션/공격/예를 들어]
