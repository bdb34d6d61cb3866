/** The tabs for the roles and types of a table's columns, and for their encoding. */

/** @import {Roles as Reply, SetControl, Table} from "../protocol.js" */
/** @import {Needs, Services} from "../services.js" */

import { el } from "../base/dom.js";
import { Form } from "../controls/form.js";
import { Activity } from "./activity.js";
import { excerptTable } from "./excerpt.js";

export class Roles {
  /** @param {Needs<"engine" | "library" | "session" | "commands">} services */
  constructor({ engine, library, session, commands }) {
    this.engine = engine;
    this.library = library;
    this.session = session;
    this.commands = commands;
    this.activity = new Activity(this.engine);
    /** @type {SetControl[]} */
    this.changes = [];
    /** @type {Reply | undefined} */
    this.reply = undefined;
    /** @type {Promise<unknown>} Each change is read against the table that the last one left. */
    this.queue = Promise.resolve();
    /** @type {import("../controls/form.js").Listener} */
    const listener = {
      set: (name, text) => this.load({ kind: "SetControl", name, text }),
      awaits: (name) => this.changes.some((one) => one.name === name),
    };
    this.form = new Form(listener);
    this.typeForm = new Form(listener);
    /** This moves to whichever of the two tabs is open. */
    this.status = el("div", {}, this.activity.fault, this.activity.progress);
  }

  /** @param {Form} form The one whose tab has been opened. */
  open(form) {
    form.element.after(this.status);
    this.activity.showError("");
    this.load();
  }

  /** @param {SetControl} [change] */
  load(change) {
    if (change) this.changes.push(change);
    this.queue = this.queue.then(async () => {
      const table = await tableOf(this.session);
      this.activity.showError("");
      const roles = await this.activity.ask({ kind: "ChooseRoles", table, change }, "Reading");
      if (change) this.changes.shift();
      if (roles && change) this.apply(roles);
      // After a refusal, the ticks go back to what they were.
      this.reply = roles ?? this.reply;
      this.form.show(this.reply?.controls ?? []);
      this.typeForm.show(this.reply ? [this.reply.types] : []);
    });
  }

  /** @param {Reply} roles */
  apply({ patch, change }) {
    const table = this.session.scene?.table;
    if (!(change && table)) return this.commands.adjust({ command: { kind: "Change", patch } });
    this.library.change(this.session.own(table), change);
    this.session.tableChanged();
  }
}

export class Encoding {
  /** @param {Roles} roles */
  constructor(roles) {
    this.roles = roles;
    this.activity = new Activity(roles.engine);
    this.note = el("p", { class: "cs-note" });
    this.tables = el("div", { class: "cs-encoding" });
    this.parts = [this.note, this.tables, this.activity.fault, this.activity.progress];
  }

  async load() {
    await this.roles.queue;
    const table = await tableOf(this.roles.session);
    const {
      note = "",
      before,
      after,
    } = (await this.activity.ask({ kind: "Encode", table }, "Encoding")) ?? {};
    this.note.textContent = note;
    this.tables.replaceChildren(
      ...Object.entries({ Before: before, After: after }).flatMap(([name, excerpt]) =>
        excerpt ? el("section", {}, el("h3", {}, name), excerptTable(excerpt, name)) : [],
      ),
    );
  }
}

/** @param {Services["session"]} session */
async function tableOf(session) {
  return /** @type {Table} */ ((await session.state()).table);
}
