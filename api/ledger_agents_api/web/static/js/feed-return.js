// Takes the bank's answer to the Feeds page on which this tab asked for the consent.
const asked = JSON.parse(sessionStorage.getItem("consent"));
if (asked) {
  sessionStorage.setItem("consent", JSON.stringify({ ...asked, address: location.href }));
  location.replace(asked.page);
}
