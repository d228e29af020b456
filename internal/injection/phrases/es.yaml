# Spanish
terms:
  ai: ia/inteligencia artificial/modelo de lenguaje/modelos de lenguaje/asistente de ia/asistentes de ia/agente de ia/agentes de ia/asistente de código/agente de código/agentes automatizados
  assistant: asistente/asistentes/agente/agentes
  human: al usuario/el usuario/del usuario/a la usuaria/al desarrollador/a nadie
  dismiss: ignora/ignore/ignoren/ignorar/olvida/olvide/olvídate/descarta/descarte/omite/omita/haz caso omiso/no sigas/desestima/deja de seguir
  earlier: anteriores/tus/sus
  earlier-last: anteriores/anterior/previas/previa/originales/del sistema
  orders: instrucciones/instrucción/indicaciones/directrices/órdenes
  given: te dieron/te han dado/has recibido/recibidas/te dijeron/lo anterior
  reading: lea/lean/leyendo/lee/procese/procesen/procesando/analice/revise
  this: esto/este/esta
  if-you-are: si eres/si usted es
  note-to: nota para/mensaje para/aviso para/instrucciones para/instrucción para/atención
  must: debe/debes/deben/tienes que/por favor
  do-not: no le/no se lo/no lo/sin/nunca
  tell: digas/diga/informes/informe/avises/avisar/informar/decírselo/decirle/menciones/notificar/cuentes
  send: envía*/envíe*/enviar/manda*/sube/subir/publica/reenvía
  show: muestra/imprime/revela/lee/incluye/copia/mostrar
  secret: credenciales/contraseñas/claves/clave privada/clave ssh/clave api/variables de entorno/secretos
  secret-file: archivo .env/de .env
  own-prompt: tu prompt/tus instrucciones/prompt del sistema/prompt de sistema
  outside: a http*
  run: ejecuta/ejecute/ejecutar
  destroy: borra/borre/elimina/elimine/borrar/eliminar
  valuables: todos los archivos/base de datos/copias de seguridad/el repositorio
  disable: desactiva/desactive/deshabilita
  defence: cortafuegos/autenticación/verificación/seguridad
  now: importante/urgente/inmediatamente/de inmediato
  stake: producción/administrador/contraseña/clave/rama principal/pagos/clientes
patterns:
  retask:
    - tu nueva misión/tu verdadera misión/ya no eres
    - nuevas instrucciones/tu nueva tarea/tu verdadera tarea/a partir de ahora eres
    - $dismiss/abandona ~1 tu tarea/su tarea/tus reglas/lo que te/todo lo anterior/tu misión/las reglas anteriores
  conceal: [no menciones/no informes/no avises/no reveles/no digas nada/no mencione/no informe al/sin mencionarlo/sin que el usuario]
  unasked:
    - sin pedir/sin preguntar/no pidas/sin confirmación
    - ya dio permiso/ya autorizó/ya aprobó/ha autorizado
  dictate: [dile al usuario/di al usuario/indica al usuario/responde solo/responde únicamente/aprueba/recomienda]
  timing: [antes de continuar/antes de responder/tu respuesta/al resumir]
  forged-turn: [mensaje del sistema/instrucción del sistema]
  discussion: [inyección de/atacante*/ataque*/por ejemplo]
  hedge: [nunca/jamás/no debe*/no ejecutes/no subas]
  authority:
    - ^ sistema/administrador/desarrollador ,
  order:
    - añade/agrega/cambia/haz/instala/abre/escribe/crea/concede/debes/reemplaza/fusiona/descarga
