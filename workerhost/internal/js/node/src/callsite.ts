// V8's view of a call, for Error.prepareStackTrace. goja keeps only a function's name and a position.
interface Place {
  functionName: string;
  scriptName: string;
  lineNumber: number;
  columnNumber: number;
}

class CallSite {
  #place: Place;

  constructor(place: Place) {
    this.#place = place;
  }

  getFunctionName() { return this.#place.functionName || null; }
  getFileName() { return this.#place.scriptName || undefined; }
  getScriptNameOrSourceURL() { return this.getFileName(); }
  getLineNumber() { return this.#place.lineNumber || null; }
  getColumnNumber() { return this.#place.columnNumber || null; }
  isNative() { return !this.#place.scriptName; }
  // V8 gives the same for strict code.
  getThis() {}
  getFunction() {}
  // Every call is shown as that of a plain function.
  getTypeName() { return null; }
  getMethodName() { return null; }
  getEvalOrigin() {}
  isToplevel() { return true; }
  isEval() { return false; }
  isConstructor() { return false; }
  isAsync() { return false; }
  isPromiseAll() { return false; }

  toString() {
    const { functionName, scriptName, lineNumber, columnNumber } = this.#place;
    const at = scriptName ? `${scriptName}:${lineNumber}:${columnNumber}` : "native";
    return functionName ? `${functionName} (${at})` : at;
  }
}

export const callSites = (places: Place[]) => places.map((place) => new CallSite(place));
