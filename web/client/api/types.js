// The answers to operations.graphql. Each type is named for its fragment.

/**
 * @typedef {{ id: string, handle: string, displayName: string, avatar: { best: { url: string } | null } | null }} Person
 * @typedef {Person & { bio: string, viewerFollows: boolean | null, viewerRequested: boolean | null }} Account
 * @typedef {Account & { private: boolean, followsViewer: boolean | null, followerCount: number | null, followingCount: number | null }} Profile
 * @typedef {{ accessToken: string, refreshToken: string, codeRequired: boolean, user: Person }} Grant
 *
 * @typedef {{ url: string, width: number, mimeType: string, byteSize: number | null, moves: boolean }} Rendition
 * @typedef {{
 *   kind: string | null, status: string, altText: string | null, width: number | null, height: number | null,
 *   dominantColor: string | null, autoplay: boolean, best: Rendition | null, poster: { url: string } | null
 * }} Media
 *
 * @typedef {{ start: number, end: number }} Span
 * @typedef {Span & { kind: string, value: string }} Entity
 * @typedef {{ ended: boolean, multiple: boolean, voterCount: number, viewerChoices: number[], options: { text: string, voteCount: number }[] }} Poll
 * @typedef {{ id: string, replyCount: number, repostCount: number, likeCount: number, viewerReposted: boolean, viewerLiked: boolean, poll: Poll | null }} Counts
 * @typedef {{
 *   id: string, text: string, language: string | null, contentWarning: string | null, createdAt: string, editedAt: string | null,
 *   visibility: string, entities: Entity[] | null, highlights?: Span[] | null, author: Person | null, media: (Media | null)[] | null
 * }} Content
 * @typedef {Content & Counts & { replyTo: { author: { handle: string } | null } | null, quote: Content | null }} Post
 * @typedef {{ id: string, sortKey: string, repostedBy: { displayName: string } | null, post: Post }} FeedItem
 * @typedef {{ kind: string, tag: string | null, account: { displayName: string } | null }} Reason
 * @typedef {{ name: string, accountCount: number }} Hashtag
 * @typedef {{
 *   id: string, kind: string, read: boolean, updatedAt: string, actorCount: number, actors: (Person | null)[] | null,
 *   post: { id: string, text: string, contentWarning: string | null } | null
 * }} Notification
 */

/**
 * @template T
 * @typedef {{ edges: { node: T | null, depth?: number }[], pageInfo: { hasNextPage: boolean, endCursor: string | null, startCursor?: string | null } }} Page
 */

/**
 * The data of each query and mutation.
 * @typedef {{
 *   SignUps: { signUps: { mode: string } },
 *   Home: { page: Page<FeedItem> & { liveCursor: string } },
 *   ForYou: { page: Page<{ id: string, post: Post, reason: Reason }> },
 *   LiveCursor: { page: { liveCursor: string } },
 *   Thread: { post: (Post & { viewerCanReply: boolean, ancestors: Post[] | null }) | null },
 *   Replies: { post: { page: Page<Post> | null } | null },
 *   Profile: { user: Profile | null },
 *   Suggestions: { suggestedUsers: { reason: string, user: Account | null }[] },
 *   SearchPosts: { page: Page<Post> },
 *   SearchNames: { searchUsers: Page<Account>, searchTags: Hashtag[] },
 *   TrendingTags: { trendingTags: Hashtag[] },
 *   TrendingPosts: { trendingPosts: { accountCount: number, post: Post | null }[] },
 *   Unread: { page: { unreadCount: number, liveCursor: string } },
 *   Notifications: { page: Page<Notification> },
 * }
 *   & Record<"SignUp" | "SignIn" | "Refresh", { grant: Grant }>
 *   & Record<"Public" | "Tag" | "PostsBy", { page: Page<FeedItem> | null }>
 *   & Record<"Followers" | "Following", { user: { page: Page<Account> | null } | null }>
 *   & Record<"Like" | "Unlike" | "Repost" | "UndoRepost" | "Vote", { change: { post: Counts | null } }>
 *   & Record<"Follow" | "Unfollow" | "UpdateProfile", { change: { user: Account | null } }>
 *   & Record<"SignOut" | "CreatePost" | "DeletePost" | "DescribeMedia" | "DismissSuggestion" | "AcceptFollower" | "RejectFollower" | "MarkRead", unknown>
 * } Answers
 */

/**
 * The event of each subscription.
 * @typedef {{ cursor: string, kind: string }} Resumable
 * @typedef {{
 *   HomeEvents: Resumable & { itemId: string, item: FeedItem | null },
 *   PostEvents: Resumable & { post: Post | null, replyId: string | null, reply: Post | null },
 *   NotificationEvents: Resumable & { unreadCount: number, notificationId: string | null, notification: Notification | null },
 *   MediaProgress: { status: string, progress: number, failure: string | null } | null,
 * }} Events
 */

/** @typedef {Record<string, unknown>} Variables */

export {};
