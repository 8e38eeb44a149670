// Stands between a site's scripts and the browser's own methods. They keep their names, and still pass for native.
() => {
  // It wraps a method, a property's setter, or the getter of a property that has none. `apply` is as a Proxy's.
  function wrap(owner, name, apply) {
    const property = Object.getOwnPropertyDescriptor(owner, name);
    const part = ["value", "set", "get"].find((each) => property?.[each]);
    if (part) Object.defineProperty(owner, name, { [part]: new Proxy(property[part], { apply }) });
  }

  // Once a call has returned, `listener` is given its `values`, its `self` and its `result`.
  function after(owner, name, listener) {
    wrap(owner, name, (original, self, values) => {
      const result = Reflect.apply(original, self, values);
      listener({ values, self, result });
      return result;
    });
  }

  return { wrap, after };
};
