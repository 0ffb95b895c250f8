import { useEffect, useState } from "react";

/** The value, once it has stayed the same for a moment. */
export function useSettled<Value>(value: Value, millis = 200): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), millis);
    return () => clearTimeout(timer);
  }, [value, millis]);
  return settled;
}
