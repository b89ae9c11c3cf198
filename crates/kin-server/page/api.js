// Calls the API.

import { token } from "./credentials.js";
import { isResource, withQuery } from "./urls.js";

/** @import {Ref} from "./types.js" */

export class ApiError extends Error {
  /** @param {{code: string, message: string}} error */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }

  get wantsToken() {
    return this.code === "launch_token_required" || this.code === "kubernetes_token_required";
  }
}

/**
 * @param {string} route
 * @param {Record<string, string | undefined>} query
 * @param {AbortSignal} [signal]
 */
export async function request(route, query, signal) {
  const headers = token() ? { authorization: `Bearer ${token()}` } : undefined;
  const response = await fetch(withQuery(`/api/v1/${route}`, query), { headers, signal });
  if (!response.ok) {
    // A proxy in front of kin has errors of its own, which are not JSON.
    const body = await response.json().catch(() => ({}));
    throw new ApiError(body.error ?? { code: "http", message: `the server answered ${response.status}` });
  }
  return response;
}

/**
 * @template T
 * @param {string} route
 * @param {Record<string, string | undefined>} query
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export async function ask(route, query, signal) {
  const response = await request(route, query, signal);
  return JSON.parse(await response.text(), withCoordinates);
}

/**
 * Gives Pulumi and Terraform resources the keys of every other Ref.
 * @param {string} _key
 * @param {{urn?: string, address?: string} | null} value
 */
function withCoordinates(_key, value) {
  const name = value?.urn ?? value?.address;
  return name ? { ...value, group: "", kind: value?.urn ? "Pulumi" : "Terraform", namespace: "", name } : value;
}

/**
 * The parameters that name one object. The dot stays for the core group, so that no other group's kind can fit.
 * @param {Ref} ref
 */
export function about(ref) {
  const { group, kind, namespace, name } = ref;
  return { subject: isResource(ref) ? name : `${kind}.${group}/${name}`, namespace };
}
