// Opens a new account, after the server has checked its name.
import { apiOf, request } from "../api.js";
import { $, complain, h } from "../dom.js";
import { Mistake, openDialog, requireOpen } from "./dialog.js";
import { submit } from "./outbox.js";
import { ledger } from "./rows.js";

/** `then` gets the account, and the key of the job that opens it unless its look-alike was taken instead. */
export function openAccount(name = "", then) {
  const warning = $("#open .look-alike");
  let warnedOf = null;

  async function check(account) {
    const { look_alike } = await request("GET", `${apiOf(ledger)}/accounts/check?${new URLSearchParams({ account })}`);
    if (account !== form.elements.account.value.trim()) return null;
    const useIt = () => {
      $(".cancel", form).click();
      then?.(look_alike);
    };
    const button = then && h("button", { type: "button", click: useIt }, `Use ${look_alike}`);
    warning.replaceChildren(`The chart has ${look_alike} already. `, button ?? "");
    warning.hidden = !look_alike;
    return look_alike;
  }

  async function open({ account, date }) {
    account = account.trim();
    const twin = await check(account);
    requireOpen(form);
    if (twin && warnedOf !== account) {
      warnedOf = account;
      throw new Mistake(`If you want ${account} as well, choose “Open the account” again.`);
    }
    const { key } = submit({ kind: "open", body: { account, date: date || null } });
    return () => then?.(account, key);
  }

  warning.hidden = true;
  const form = openDialog("open", "", open, { account: name });
  form.oninput = () => {
    warning.hidden = true;
    complain(form);
  };
  if (name) check(name).catch((error) => complain(form, error.message));
}
