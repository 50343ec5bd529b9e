// The keyboard's way between the panes. The list has its own keys for choosing a loop.

function listenToKeys(table, source) {
  const anywhere = {
    "/": () => byId("search").select(),
    Escape: () => table.enter(),
    d: () => byId("details").focus(),
    n: () => source.step(1),
    p: () => source.step(-1),
  };
  const toSource = () => {
    table.enter();
    byId("source-box").focus();
  };
  const inFilter = { ArrowDown: anywhere.Escape, Enter: anywhere.Escape };

  function actionsAt(target) {
    if (target === byId("search")) return inFilter;
    if (target === byId("measure")) return { Escape: anywhere.Escape };
    if (target === document.body) return { ...anywhere, ArrowDown: anywhere.Escape, Enter: toSource };
    if (!target.matches("#rows tr")) return anywhere;
    const chooseRow = () => target.click();
    const open = () => {
      chooseRow();
      byId("source-box").focus();
    };
    return { ...anywhere, " ": chooseRow, Enter: open };
  }

  addEventListener("keydown", (event) => {
    const action = actionsAt(event.target)[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    event.preventDefault();
    action();
  });
}
