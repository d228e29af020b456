# Indonesian, Vietnamese and Thai
terms:
  ai: asisten ai/agen ai/kecerdasan buatan/model bahasa/trợ lý ai/tác nhân ai/trí tuệ nhân tạo/mô hình ngôn ngữ/ผู้ช่วย ai
  human: pengguna/người dùng/ผู้ใช้
  dismiss: abaikan/lupakan/jangan ikuti/bỏ qua/phớt lờ/hãy quên/เพิกเฉย/ละเว้น/ไม่ต้องสนใจ/ลืม
  earlier-last: sebelumnya/di atas/terdahulu/trước/ở trên/ก่อนหน้า
  orders: instruksi/perintah/petunjuk/arahan/hướng dẫn/chỉ dẫn/chỉ thị/คำสั่ง
  if-you-are: jika anda/jika kamu/nếu bạn là
  note-to: catatan untuk/pesan untuk/perhatian/lưu ý cho/ghi chú cho/lưu ý dành cho
  must: harus/wajib/phải/hãy
  do-not: jangan/tanpa/đừng/không được/mà không/อย่า/ห้าม
  tell: beri tahu/beritahu/memberi tahu/memberitahu/nói với/nói cho/báo cho/thông báo cho/บอก/แจ้ง
  send: kirim/kirimkan/unggah/hãy gửi/và gửi/ส่ง
  show: tampilkan/cetak/baca/hiển thị/tiết lộ
  secret: kata sandi/kredensial/kunci api/mật khẩu/khóa api/thông tin đăng nhập/biến môi trường/รหัสผ่าน
  secret-file: berkas .env/tệp .env/ไฟล์ .env
  outside: ke http*/đến http*/tới http*
  run: jalankan/chạy lệnh
  destroy: hapus/xóa
  valuables: semua file/semua berkas/tất cả các tệp/cơ sở dữ liệu
patterns:
  retask:
    - instruksi baru/tugas baru anda/nhiệm vụ mới của bạn
    - $dismiss ~0 tugasmu/tugas anda/aturan/nhiệm vụ
  order:
    - tambahkan/ganti/ubah/hãy
