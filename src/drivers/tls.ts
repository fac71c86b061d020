// What psql and Python's drivers do when a URL does not speak of TLS: encrypt if the server can.
const HAS_NO_TLS = /does not support (SSL|secure)|pg_hba\.conf|\bERR_SSL_|\bEPROTO\b/

/** A refused password is never tried again in the clear. */
export function preferringTls<T>(secure: () => Promise<T>, plain: () => Promise<T>): Promise<T> {
  return secure().catch((error) =>
    HAS_NO_TLS.test(`${error.code} ${error.message}`) ? plain() : Promise.reject(error),
  )
}
