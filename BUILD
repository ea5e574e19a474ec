exports_files(["LICENSE"])
exports_files(["docs/sir.md"])
