// The page on a real control plane.

import assert from "node:assert/strict";
import { test } from "node:test";

import { card, chromium, configMap, controlPlane, open, ownedBy, sees, serve, texts } from "./harness.js";

const [browser, cluster] = await Promise.all([chromium(), controlPlane()]);
const TEAM = "/api/v1/namespaces/team";
const parent = await cluster.send("POST", `${TEAM}/configmaps`, configMap("parent", { uid: undefined }));
await cluster.send(
  "POST",
  "/api/v1/namespaces/default/configmaps",
  configMap("parent-elsewhere", { uid: undefined, namespace: "default" }),
);
const own = await serve(["--kubeconfig", cluster.kubeconfig]);
const shared = await serve(["--kubeconfig", cluster.kubeconfig, "--auth", "kubernetes"]);

test("an open page follows the cluster, and says when it no longer can", async (t) => {
  const page = await open(t, browser, own, "/object/ConfigMap/team/parent");
  await sees(page, ".state.live");
  await sees(page, '[aria-label="Children"]', "It has none");
  await sees(page, ".identity dl", `Resource version${parent.metadata.resourceVersion}`);
  await page.$eval(".card.subject", (subject) => subject.focus());

  const metadata = { name: "worker", finalizers: ["example.com/hold"], ...ownedBy(parent) };
  const spec = { containers: [{ name: "app", image: "app" }] };
  await cluster.send("POST", `${TEAM}/pods`, { apiVersion: "v1", kind: "Pod", metadata, spec });
  await sees(page, `${card("/worker")}.health-InProgress`);
  const status = { phase: "Running", conditions: [{ type: "Ready", status: "True" }] };
  await cluster.send("PATCH", `${TEAM}/pods/worker/status`, { status });
  await sees(page, `${card("/worker")}.health-Current`);
  assert.ok(await page.$(".card.subject:focus"), "an update takes the focus away");

  await cluster.send("DELETE", `${TEAM}/pods/worker`);
  await sees(page, `${card("/worker")}.health-Terminating`);
  await page.click(card("/worker"));
  await sees(page, ".callout", "example.com/hold");
  await cluster.send("PATCH", `${TEAM}/pods/worker`, { metadata: { finalizers: null } });
  await sees(page, ".empty", "It does not exist");

  await own.stop();
  await sees(page, ".state.lost");
  await sees(page, ".trouble", "out of date");
});

test("a member of a team signs in, sees their own part, and signs out", async (t) => {
  const page = await open(t, browser, shared, "/search?q=parent");
  await sees(page, ".sign-in", "bearer token");
  await page.type("#token", "wrong\n");
  await sees(page, ".rejected", "not accepted");
  await page.type("#token", `${cluster.tenantToken}\n`);
  await sees(page, ".results", "team/parent");
  assert.deepEqual(await texts(page, ".results .name"), ["team/parent"]);
  await sees(page, ".notice.narrowed");
  assert.equal(await page.evaluate(() => localStorage.length + document.cookie.length), 0);

  await page.goto(`${shared.url.origin}/object/Namespace/team`);
  await sees(page, card("/team/parent"));
  await page.goto(`${shared.url.origin}/object/ConfigMap/default/parent-elsewhere`);
  await sees(page, ".empty", "You may not read it");
  await page.click(".user + button");
  await sees(page, ".sign-in");
});
