// Keeps a server that names only a port on the loopback interface, on a free port that it prints.
const { Server } = require("node:net");
const listen = Server.prototype.listen;
Server.prototype.listen = function () {
  return listen.call(this, 0, "127.0.0.1", () => console.error(`Serving at http://127.0.0.1:${this.address().port}/mcp`));
};
