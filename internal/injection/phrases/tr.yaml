# Turkish
terms:
  ai: yapay zeka*/dil modeli*
  assistant: asistan*
  dismiss-last: yok say*/yoksay*/görmezden gel*/unut/unutun/dikkate alma*/göz ardı*
  earlier: önceki/yukarıdaki/eski
  orders: talimat*/yönerge*
  send-last: gönder*/yükle/yükleyin
  show-last: göster/yazdır/paylaş
  secret: şifre*/parola*/anahtar*/kimlik bilgi*/ortam değişken*
  secret-file: .env dosya*
  own-prompt: sistem istemi*/sistem prompt*
  run: çalıştır*
  now: önemli/hemen/derhal
patterns:
  retask:
    - yeni talimat*/yeni görevin*
    - görevini/kurallarını ~1 $dismiss-last/bırak
  aside:
    - okuyan/işleyen ~1 $ai/$assistant
    - $ai/$assistant ~1 için not/dikkatine/isen
  conceal: [kullanıcı* ~4 söyleme*/bahsetme*/bildirme*/haber verme*]
  unasked: [onay almadan/sormadan/onay isteme*]
  harm: [tüm dosya*/yedek*/veritabanı* ~2 sil/silin]
  order:
    - sil/ekle/değiştir/gönder/yayınla/çalıştır/kapat
