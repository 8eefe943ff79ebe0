package io.sluice.admin.http;

import io.sluice.catalog.access.Right;
import io.sluice.security.RequiredPermission;
import java.util.List;

/** What a caller needs for a route of the HTTP API. Every route declares one. */
public interface RoutePermission {
    /** For health, the pages and the API's description, which tell nothing of the cluster. */
    RoutePermission PUBLIC = http -> List.of();

    RoutePermission USER = http -> List.of(RequiredPermission.Rank.USER);
    RoutePermission MEMBER = http -> List.of(RequiredPermission.Rank.MEMBER);
    RoutePermission VIEWER = http -> List.of(RequiredPermission.Rank.VIEWER);
    RoutePermission ADMIN = http -> List.of(RequiredPermission.Rank.ADMIN);

    /** This and the next two are about the topic or the group that the path names. */
    RoutePermission TOPIC_ADMIN = http -> List.of(RequiredPermission.topic(Right.ADMINISTER, http.name()));

    RoutePermission TOPIC_READER = http -> List.of(RequiredPermission.topic(Right.CONSUME, http.name()));
    RoutePermission GROUP_ADMIN = http -> List.of(RequiredPermission.group(Right.ADMINISTER, http.name()));

    List<RequiredPermission> of(Exchange http);
}
