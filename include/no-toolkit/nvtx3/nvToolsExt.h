// NVTX's marks and ranges. No tool listens to them, and then they do nothing in CUDA either. This is valid C too.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_NO_PUSH_POP_TRACKING (-2)

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;
typedef enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;
typedef enum {
  NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII, NVTX_MESSAGE_TYPE_UNICODE, NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;
typedef enum {
  NVTX_PAYLOAD_UNKNOWN, NVTX_PAYLOAD_TYPE_UNSIGNED_INT64, NVTX_PAYLOAD_TYPE_INT64, NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32, NVTX_PAYLOAD_TYPE_INT32, NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union { const char* ascii; const wchar_t* unicode; nvtxStringHandle_t registered; } nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_v2, nvtxEventAttributes_t;

#define WARPLOOM_EVENTS(prefix, suffix, ...) \
  static inline void prefix##Mark##suffix(__VA_ARGS__) {} \
  static inline int prefix##RangePush##suffix(__VA_ARGS__) { return NVTX_NO_PUSH_POP_TRACKING; } \
  static inline nvtxRangeId_t prefix##RangeStart##suffix(__VA_ARGS__) { return 0; }
WARPLOOM_EVENTS(nvtx, A, const char* message)
WARPLOOM_EVENTS(nvtx, W, const wchar_t* message)
WARPLOOM_EVENTS(nvtx, Ex, const nvtxEventAttributes_t* event)
WARPLOOM_EVENTS(nvtxDomain, Ex, nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event)
#undef WARPLOOM_EVENTS

#define WARPLOOM_NAMES(suffix, Text) \
  static inline void nvtxNameCategory##suffix(uint32_t category, Text name) {} \
  static inline void nvtxNameOsThread##suffix(uint32_t thread, Text name) {} \
  static inline void nvtxDomainNameCategory##suffix(nvtxDomainHandle_t domain, uint32_t category, Text name) {} \
  static inline nvtxDomainHandle_t nvtxDomainCreate##suffix(Text name) { return 0; } \
  static inline nvtxStringHandle_t nvtxDomainRegisterString##suffix(nvtxDomainHandle_t domain, Text text) { return 0; }
WARPLOOM_NAMES(A, const char*)
WARPLOOM_NAMES(W, const wchar_t*)
#undef WARPLOOM_NAMES

static inline int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
static inline void nvtxRangeEnd(nvtxRangeId_t range) {}
static inline int nvtxDomainRangePop(nvtxDomainHandle_t domain) { return NVTX_NO_PUSH_POP_TRACKING; }
static inline void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range) {}
static inline void nvtxDomainDestroy(nvtxDomainHandle_t domain) {}

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
