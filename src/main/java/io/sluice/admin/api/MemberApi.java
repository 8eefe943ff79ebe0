package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.GROUP_ADMIN;
import static io.sluice.admin.http.RoutePermission.USER;

import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Parameter;
import io.sluice.admin.http.RoutePermission;
import io.sluice.ops.group.MemberOps;
import io.sluice.ops.view.MemberStateView;
import java.util.List;

/** The endpoints that look into one running consumer. */
record MemberApi(MemberOps members, Budget reads) {
    private static final Parameter<String> ID =
            Parameter.text("id", "The member's id.").required();

    List<Endpoint> endpoints() {
        return List.of(
                state(
                        "/member",
                        USER,
                        "Shows a running consumer's queues, what it holds, and its rates and settings.",
                        false),
                state(
                        "/member/threads",
                        GROUP_ADMIN,
                        "Shows a running consumer with the stack traces of its process.",
                        true));
    }

    private Endpoint state(String path, RoutePermission permission, String summary, boolean withThreads) {
        return Endpoint.get(GroupApi.GROUP + path, permission, summary)
                .reserving(reads, MessageApi.READ_BYTES)
                .taking(ID)
                .answering(MemberStateView.class, http -> members.state(http.name(), http.get(ID), withThreads));
    }
}
